"""One server and one browser for all these tests. Each visitor is a new tab.

A context for each visitor would fetch and compile Streamlit and Plotly again, which takes longer
than most tests do.
"""

from functools import cache
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.harness import DATA, ENC2DEC_APP, chromium, find_chromium, server
from benchmarks.sweep import SCREENS
from tests.conftest import unavailable
from tests.corpus.mirror import serve_mirror

PATIENCE = 60_000
FLAGS = [
    "--disable-gpu",
    # Blocking with Playwright's `route` instead would turn the HTTP cache off.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # All of a context's tabs share one process, which keeps the scripts that it has compiled.
    "--renderer-process-limit=1",
    "--disable-site-isolation-trials",
    "--js-flags=--no-flush-bytecode",
]
# Streamlit animates while it waits, and drawing that without a GPU takes a whole core.
STILL = """
const sheet = new CSSStyleSheet();
sheet.replaceSync("*, ::before, ::after { animation: 0s !important; transition: 0s !important }");
document.adoptedStyleSheets.push(sheet);
"""
FIRST_VISIT = """
if (location.protocol === "http:" && !sessionStorage.visited) {
  localStorage.clear();
  sessionStorage.visited = true;
}
"""

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="package")
def browser():
    """Not for the whole session, since `asyncio.run` cannot be used while Playwright runs."""
    if not find_chromium():
        unavailable("no Chromium on PATH: install it, or set ENC2DEC_CHROMIUM")
    with chromium(*FLAGS) as browser:
        yield browser


@pytest.fixture(scope="package")
def context_for(browser):
    @cache
    def context_for(screen):
        context = browser.new_context(**SCREENS[screen])
        context.set_default_timeout(PATIENCE)
        context.add_init_script(STILL)
        context.add_init_script(FIRST_VISIT)
        context.new_page()  # which keeps the process alive between tests
        return context

    return context_for


@pytest.fixture(scope="package")
def url(browser):
    with server(ENC2DEC_APP) as url:
        yield url


@pytest.fixture
def mirrored_url(browser, data, tmp_path):
    with serve_mirror(DATA) as mirror:
        env = {"ENC2DEC_MIRROR": mirror, "ENC2DEC_CACHE": str(tmp_path)}
        with server(ENC2DEC_APP, env=env) as url:
            yield url


@pytest.fixture
def new_tab(context_for):
    """Opens an empty tab. A script error or a request to another host fails the test."""
    pages, trouble = [], []

    def check(request):
        asked = urlsplit(request.url)
        elsewhere = asked.scheme.startswith("http") and asked.hostname != "127.0.0.1"
        if elsewhere or asked.path.endswith("/x"):  # the tests' markup names an image x
            trouble.append(request.url)

    def new_tab(screen="light"):
        pages.append(page := context_for(screen).new_page())
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", check)
        return page

    yield new_tab
    for page in pages:
        page.close()
        page.context.clear_cookies()
    assert not trouble


@pytest.fixture
def visit(new_tab):
    """Opens a page of the app as a new visitor."""

    def visit(url):
        page = new_tab()
        page.goto(url)
        expect(page.get_by_text("Show the code")).to_be_attached()
        return page

    return visit
