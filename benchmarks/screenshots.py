"""Picture every page and tab: python -m benchmarks.screenshots FOLDER [app options]."""

import sys
from pathlib import Path

from benchmarks.harness import ENC2DEC_APP, chromium, server
from benchmarks.sweep import SCREENS, places


def main(folder: str, *options: str) -> None:
    with server([*ENC2DEC_APP[:-1], *options, "--port"]) as url, chromium() as browser:
        for screen, settings in SCREENS.items():
            page = browser.new_page(**settings)
            for place in places(page, url):
                name = "-".join(place.replace(",", "").lower().split())
                page.screenshot(path=Path(folder, f"{name}-{screen}.png"))
            page.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
