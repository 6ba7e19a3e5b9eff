"""Walking a real browser through every page and tab."""

from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from typing import Any

from playwright.sync_api import Page

from benchmarks.session import PAGE_NAMES

DESK: dict[str, Any] = {"viewport": {"width": 1280, "height": 720}}
PHONE: dict[str, Any] = {
    "viewport": {"width": 390, "height": 844},
    "has_touch": True,
    "is_mobile": True,
}
SCREENS = {
    "light": {**DESK, "color_scheme": "light"},
    "dark": {**DESK, "color_scheme": "dark"},
    "phone": PHONE,
}
_TABS = '.stMain [role="tab"]:not(.stColumn *)'
_DRAWN = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const drawn =
    document.querySelector(".stApp").dataset.testScriptState === "notRunning"
    && all(".e2d-takeaway").length > 0
    && (all(".e2d-download").length > 0
      || !all(".stPlotlyChart, [role=tabpanel] [data-testid=stBidiComponentIsolated]").length
        && all("[role=tabpanel] .e2d-takeaway").length > 0)
    && !all("[data-stale=true], .e2d-progress, [data-testid=stSkeleton]").length
    && all(".stPlotlyChart").every((chart) => chart.querySelector(".xtick"))
    && all("[data-testid=stBidiComponentIsolated]").every(({ shadowRoot: root }) =>
      root && (root.querySelector(".view") || !root.textContent.includes(".view{")));
  window.drawnSince = drawn ? window.drawnSince ?? Date.now() : null;
  return drawn && Date.now() - window.drawnSince > 400;
}"""


def add_choices(parser: ArgumentParser) -> None:
    parser.add_argument("--screens", nargs="+", choices=SCREENS, default=list(SCREENS))
    parser.add_argument("--pages", nargs="+", choices=PAGE_NAMES, default=PAGE_NAMES)


def settle(page: Page) -> None:
    """Wait until the page, its jobs and its pictures have all been still for a moment."""
    page.evaluate("window.drawnSince = null")
    page.wait_for_function(_DRAWN, polling=100, timeout=120_000)


def places(
    page: Page, url: str, names: Iterable[str] = PAGE_NAMES, tabs: bool = True
) -> Iterator[str]:
    """Open each page and each of its tabs in one visit, and yield a name for it once drawn."""
    page.goto(url)
    settle(page)
    for name in names:
        # On a phone the sidebar is closed, so its link cannot be pointed at.
        link = page.get_by_test_id("stSidebarNavLink").nth(PAGE_NAMES.index(name))
        link.dispatch_event("click")
        page.wait_for_url(f"{url}/{name.replace('home', '')}")
        settle(page)
        yield name
        for tab in page.locator(_TABS).all()[1:] if tabs else []:
            title = tab.inner_text()
            tab.evaluate("tab => tab.click()")
            settle(page)
            yield f"{name}, {title}"
