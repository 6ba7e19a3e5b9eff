"""Every page and tab against WCAG 2.1 AA, in both themes and on a phone. The target is no fault.

On the phone, WCAG 2.2's least size of a target is checked too.
"""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files

from playwright.sync_api import Page

from benchmarks.contrast import faint_texts
from benchmarks.harness import ENC2DEC_APP, chromium, server
from benchmarks.sweep import SCREENS, add_choices, places

_AXE = """async (contrast) => {
  const { violations } = await axe.run({
    runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"],
    rules: {
      "color-contrast": { enabled: contrast },
      "target-size": { enabled: matchMedia("(pointer: coarse)").matches },
    },
    resultTypes: ["violations"],
  });
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}"""
# What sticks out of the screen, or of a view, and is in no box that scrolls.
_SPILLS = """() => {
  const hosts = [...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")];
  const views = hosts.flatMap((host) => host.shadowRoot?.querySelector(".view") ?? []);
  const name = (box) => box.ariaLabel ?? "the page";
  return [document.documentElement, document.querySelector(".stMain"), ...views]
    .filter((box) => box.scrollWidth > box.clientWidth + 1)
    .map((box) => `too wide: ${name(box)} takes ${box.scrollWidth} of ${box.clientWidth} pixels`);
}"""


def axe_faults(page: Page, contrast: bool = True) -> list[str]:
    """Contrast is the slowest of axe's rules by far, and `faint_texts` covers it too."""
    if not page.evaluate("'axe' in window"):
        page.evaluate((files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8"))
    return [fault[:240] for fault in page.evaluate(_AXE, contrast)]


def spills(page: Page) -> list[str]:
    return list(page.evaluate(_SPILLS))


@contextmanager
def unrolled(page: Page) -> Iterator[None]:
    """Make the window as tall as the page, so that all of it is in sight."""
    size = page.viewport_size
    assert size is not None
    height = page.evaluate("document.querySelector('.stMain').scrollHeight")
    page.set_viewport_size({**size, "height": height})
    yield
    page.set_viewport_size(size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_choices(parser)
    options = parser.parse_args()
    print(f"{'screen':8}{'page':36}{'texts':>6}{'faults':>8}{'target':>8}")
    with server(ENC2DEC_APP) as url, chromium() as browser:
        for screen in options.screens:
            page = browser.new_page(**SCREENS[screen])
            for place in places(page, url, options.pages):
                with unrolled(page):
                    texts, faint = faint_texts(page)
                    faults = [*spills(page), *axe_faults(page), *faint]
                print(f"{screen:8}{place:36}{texts:6}{len(faults):8}{0:8}", flush=True)
                print(*(f"    {fault}\n" for fault in faults), sep="", end="")
            page.close()


if __name__ == "__main__":
    main()
