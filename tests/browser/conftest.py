import pytest
from playwright.sync_api import expect

from benchmarks.harness import DATA, ENC2DEC_APP, chromium, find_chromium, server
from tests.conftest import unavailable
from tests.corpus.mirror import serve_mirror

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def browser():
    if not find_chromium():
        unavailable("no Chromium on PATH: install it, or set ENC2DEC_CHROMIUM")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def url(browser, tmp_path_factory):
    with server(ENC2DEC_APP) as url:
        yield url


@pytest.fixture
def mirrored_url(browser, data, tmp_path):
    with serve_mirror(DATA) as mirror:
        env = {"ENC2DEC_MIRROR": mirror, "ENC2DEC_CACHE": str(tmp_path)}
        with server(ENC2DEC_APP, env=env) as url:
            yield url


@pytest.fixture
def visit(browser):
    """Opens a URL as a new visitor. A script error or a request to another host fails the test."""
    contexts, trouble = [], []

    def visit(url):
        contexts.append(context := browser.new_context(viewport={"width": 1280, "height": 720}))
        context.set_default_timeout(60_000)

        def refuse(route):
            trouble.append(route.request.url)
            route.abort()

        context.route(
            lambda other: "://127.0.0.1:" not in other and other.startswith("http"), refuse
        )
        page = context.new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on(
            "request", lambda request: request.url.endswith("/x") and trouble.append(request.url)
        )
        page.goto(url)
        expect(page.get_by_text("Show the code")).to_be_attached()
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not trouble
