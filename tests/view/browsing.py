"""Read a page in a browser. A page redraws in its own time, so every check waits for it."""

import csv
import io
import time
from xml.etree import ElementTree

_PATIENCE = 30  # seconds, which only a test that fails waits for


def waited(read, is_right=bool):
    """Return what `read` gives, as soon as that is right."""
    deadline = time.monotonic() + _PATIENCE
    while not is_right(value := read()):
        assert time.monotonic() < deadline, f"the page still gives {value!r}"
        time.sleep(0.05)
    return value


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def shows(page, selector, *expected):
    """Wait until the elements are as many as `expected`, and have these texts."""
    waited(lambda: texts(page, selector), lambda found: found == list(expected))


def says(page, selector, *parts):
    waited(lambda: "\n".join(texts(page, selector)), lambda text: all(p in text for p in parts))


def counts(page, selector, count):
    waited(page.locator(selector).count, lambda found: found == count)


NAMES = "#tree .name > :first-child"


def has_name(page, name):
    waited(lambda: texts(page, NAMES), lambda names: name in names)


def type_threshold(page, threshold):
    page.fill("#threshold", str(threshold))
    waited(lambda: texts(page, "#command")[0], lambda line: "--threshold" in line)
    waited(lambda: level_on(page), lambda level: level == float(threshold))


def level_on(page):
    return float(texts(page, "#cut-words")[0].strip("‹› ").split()[-1])


def download(page, kind):
    folder = getattr(page.context.browser, "download_folder", None)
    if folder is None:
        with page.expect_download() as started:
            page.click(f"#save-{kind}")
        return started.value.path().read_bytes()
    # Firefox does not announce a download. It keeps an empty file until the real one is whole.
    earlier = set(folder.iterdir())
    page.click(f"#save-{kind}")
    [path] = waited(
        lambda: set(folder.iterdir()) - earlier,
        lambda paths: [p.suffix != ".part" and p.stat().st_size > 0 for p in paths] == [True],
    )
    return path.read_bytes()


def picture_of(page):
    return ElementTree.fromstring(download(page, "svg"))


def table_on(page):
    return list(csv.DictReader(io.StringIO(download(page, "clusters").decode()), delimiter="\t"))


def labels_on(page):
    return [int(row["cluster"]) for row in table_on(page)]


def centre(element):
    """The tree's elements are replaced at each drawing, so one may be gone as it is measured."""
    box = waited(element.bounding_box)
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag_cut(page, pixels):
    x, y = centre(page.locator("#cut-handle"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + pixels, y + 50)
    page.mouse.up()
    waited(lambda: centre(page.locator("#cut-line"))[0], lambda now: abs(now - x) > abs(pixels) / 2)
