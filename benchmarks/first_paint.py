"""Time from launching a server to the home page's picture, beside a one-line Streamlit app."""

import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.harness import ENC2DEC_APP, ROOT, chromium, server, streamlit_run

ROUNDS = 5
TARGET = 2.0
PICTURE = """[...document.querySelectorAll('.st-key-journey *')]
    .some(node => node.shadowRoot?.querySelector('.cell'))"""


def seconds_to_paint(browser: Browser, command: list[str], selector: str) -> float:
    page = browser.new_page(viewport={"width": 1280, "height": 720})  # with an empty cache
    start = time.perf_counter()
    # pip has compiled Streamlit's source, so let Python keep ours compiled too, as it usually does.
    with server(command, env={"PYTHONDONTWRITEBYTECODE": ""}) as url:
        page.goto(url, wait_until="commit")
        page.wait_for_function(f"() => {selector}", polling=20)
        seconds = time.perf_counter() - start
    page.close()
    return seconds


def main() -> None:
    with tempfile.TemporaryDirectory(dir=ROOT) as folder, chromium() as browser:
        trivial = Path(folder, "trivial.py")
        trivial.write_text("import streamlit as st\nst.title('Hello')\n")
        apps = {
            "trivial": (streamlit_run(trivial), "document.querySelector('h1')"),
            "enc2dec": (ENC2DEC_APP, PICTURE),
        }
        rounds = [[seconds_to_paint(browser, *app) for app in apps.values()] for _ in range(ROUNDS)]
    base, ours = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"Median of {ROUNDS} cold starts, taken in turns: trivial {base:.2f} s, ours {ours:.2f} s"
    )
    print(f"Ratio {ours / base:.2f}; the target is {TARGET}")
    raise SystemExit(ours / base > TARGET)


if __name__ == "__main__":
    main()
