"""Picture every page, light and dark: python -m benchmarks.screenshots FOLDER [app options]."""

import sys
from pathlib import Path

from benchmarks.harness import ENC2DEC_APP, chromium, server
from benchmarks.session import PAGE_NAMES


def main(folder: str, *options: str) -> None:
    with server([*ENC2DEC_APP[:-1], *options, "--port"]) as url, chromium() as browser:
        for theme in ("light", "dark"):
            page = browser.new_page(viewport={"width": 1280, "height": 720}, color_scheme=theme)
            for name in PAGE_NAMES:
                page.goto(f"{url}/{name.replace('home', '')}")
                page.get_by_text("Show the code").wait_for()
                page.locator(".e2d-progress").wait_for(state="detached", timeout=120_000)
                page.wait_for_timeout(1500)  # for charts and fonts
                page.screenshot(path=Path(folder, f"{name}-{theme}.png"))


if __name__ == "__main__":
    main(*sys.argv[1:])
