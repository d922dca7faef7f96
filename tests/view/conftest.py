import shutil
from contextlib import contextmanager
from functools import cache

import pytest

import phylocah as pc

WINDOW = {"width": 1280, "height": 800}
# Firefox's own window takes a quarter of the time to show each page and each download.
QUIET_FIREFOX = {
    "browser.chrome.site_icons": False,
    "browser.download.alwaysOpenPanel": False,
    "places.history.enabled": False,
    "ui.prefersReducedMotion": 1,
}


@pytest.fixture(scope="module")
def firefox(playwright, tmp_path_factory):
    """The Firefox on PATH, which Playwright drives by WebDriver BiDi if their versions agree."""
    from playwright.sync_api import Error

    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("there is no firefox on PATH")
    folder = tmp_path_factory.mktemp("downloads")
    try:
        running = playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=program,
            downloads_path=folder,
            firefox_user_prefs=QUIET_FIREFOX,
        )
        running.new_context().close()
    except Error as error:
        pytest.skip(f"this Playwright cannot drive this Firefox: {error.message.splitlines()[0]}")
    running.download_folder = folder
    yield running
    running.close()


@cache
def open_tab(browser):
    """Return the one tab of a browser, and its list of faults. A new tab costs more than a test."""
    context = browser.new_context(viewport=WINDOW, has_touch=True)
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
    return page, faults


@contextmanager
def page_in(browser):
    """The test fails if the page logs an error, throws one, or asks for anything but a file."""
    page, faults = open_tab(browser)
    if page.viewport_size != WINDOW:
        page.set_viewport_size(WINDOW)
    yield page
    page.mouse.move(0, 0)  # or it would hover over the next test's tree
    found, faults[:] = list(faults), []
    assert not found


@pytest.fixture
def browser_page(chromium):
    """A Playwright page in Chromium, to `goto(path.as_uri())`."""
    with page_in(chromium) as page:
        page.emulate_media(reduced_motion="reduce")  # no test looks at the frames in between
        yield page
        page.emulate_media(media="null")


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
