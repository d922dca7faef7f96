import shutil
from contextlib import contextmanager

import pytest

import phylocah as pc


@pytest.fixture(scope="module")
def playwright():
    sync_api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    with sync_api.sync_playwright() as running:
        yield running


@pytest.fixture(scope="module")
def chromium(playwright):
    """The Chromium on PATH."""
    if not (program := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH")
    running = playwright.chromium.launch(executable_path=program)
    yield running
    running.close()


@pytest.fixture(scope="module")
def firefox(playwright, tmp_path_factory):
    """The Firefox on PATH, which Playwright drives by WebDriver BiDi if their versions agree."""
    from playwright.sync_api import Error

    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("there is no firefox on PATH")
    folder = tmp_path_factory.mktemp("downloads")
    try:
        running = playwright.firefox.launch(
            channel="moz-firefox", executable_path=program, downloads_path=folder
        )
        running.new_context().close()
    except Error as error:
        pytest.skip(f"this Playwright cannot drive this Firefox: {error.message.splitlines()[0]}")
    running.download_folder = folder
    yield running
    running.close()


@contextmanager
def page_in(browser):
    """The test fails if the page logs an error, throws one, or asks for anything but a file."""
    context = browser.new_context(viewport={"width": 1280, "height": 800}, has_touch=True)
    context.set_default_timeout(30_000)
    page, faults = context.new_page(), []

    def only_its_own_file(route):
        request = route.request
        if request.is_navigation_request() and request.url.startswith("file:"):
            route.continue_()
        else:
            faults.append(f"request for {request.url}")
            route.abort()

    context.route("**/*", only_its_own_file)
    page.on("console", lambda line: line.type == "error" and faults.append(f"console: {line.text}"))
    page.on("pageerror", lambda error: faults.append(f"uncaught: {error}"))
    yield page
    context.close()
    assert not faults


@pytest.fixture
def browser_page(chromium):
    """A Playwright page in Chromium, to `goto(path.as_uri())`."""
    with page_in(chromium) as page:
        yield page


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def each_browser(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def show(each_browser, tmp_path):
    """Open a page's file, or the page of a tree or a table, in each browser."""

    def show(result, window=None, **look):
        path = result
        if not hasattr(result, "as_uri"):
            pc.save(result, path := tmp_path / "page.html", **look)
        if window:
            page.set_viewport_size({"width": window[0], "height": window[1]})
        page.goto(path.as_uri())
        page.locator("#tree text").first.wait_for(state="attached")
        return page

    with page_in(each_browser) as page:
        yield show


@pytest.fixture
def run(phylocah, tmp_path):
    """Run a verb, and return the path that it wrote."""

    def run(verb, *arguments, to):
        result = phylocah(verb, *arguments, "-o", tmp_path / to)
        assert result.code == 0, result.err
        return tmp_path / to

    return run
