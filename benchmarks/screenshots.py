"""Retake the pictures in the README and the docs. Given a folder, picture every page and tab there.

python -m benchmarks.screenshots
python -m benchmarks.screenshots FOLDER [--screens phone] [--pages home lab] [app options]
"""

import argparse
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.harness import ENC2DEC_APP, ROOT, chromium, server
from benchmarks.sweep import SCREENS, add_choices, places, settle
from enc2dec.classroom.lessons.shelf import offered
from enc2dec.classroom.link import PARAMETER, write_link
from enc2dec.classroom.scene import LessonPlace, Scene


def _projected(lesson: str, step: int) -> Scene:
    scene = offered().lessons[lesson].steps[step].scene
    return scene.replace(lesson=LessonPlace(name=lesson, step=step), presenter=True)


PICTURES = {
    "home.png": Scene(),
    "presenter.png": _projected("bpe", 0),
}
"""Each file in docs/, and what it shows."""


def docs(browser: Browser, url: str) -> None:
    for name, scene in PICTURES.items():
        with browser.new_page(**SCREENS["light"]) as page:
            page.goto(f"{url}/?{PARAMETER}={write_link(scene)}")
            settle(page)
            page.screenshot(path=ROOT / "docs" / name)
        print(f"docs/{name}")


def sweep(browser: Browser, url: str, folder: Path, screens: list[str], pages: list[str]) -> None:
    for screen in screens:
        with browser.new_page(**SCREENS[screen]) as page:
            for place in places(page, url, pages):
                name = "-".join([*place.replace(",", "").lower().split(), screen])
                page.screenshot(path=(path := folder / f"{name}.png"))
                print(path, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("folder", nargs="?", type=Path)
    add_choices(parser)
    options, for_app = parser.parse_known_args()
    if for_app and not options.folder:
        parser.error("the app's options need a folder before them: the docs show the sample")
    with server([*ENC2DEC_APP[:-1], *for_app, "--port"]) as url, chromium() as browser:
        if options.folder:
            sweep(browser, url, options.folder, options.screens, options.pages)
        else:
            docs(browser, url)


if __name__ == "__main__":
    main()
