"""Starting a real server and a real browser. The browser tests use these too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("ENC2DEC_DATA", ROOT.parent / "shared" / "data")).resolve()
ENC2DEC_APP = [sys.executable, "-m", "enc2dec", "app", "--no-browser", "--port"]


def streamlit_run(script: Path) -> list[str]:
    options = ["--server.headless=true", "--server.port"]
    return [sys.executable, "-m", "streamlit", "run", str(script), *options]


@contextmanager
def server(
    command: Sequence[str], cwd: Path = ROOT, env: Mapping[str, str] | None = None
) -> Iterator[str]:
    """Run a command that ends in its port option, and yield its URL once it listens."""
    with server_process(command, cwd, env) as (url, _):
        yield url


@contextmanager
def server_process(
    command: Sequence[str], cwd: Path = ROOT, env: Mapping[str, str] | None = None
) -> Iterator[tuple[str, int]]:
    """The same, with the id of its process."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = {**os.environ, **(env or {})}
    process = subprocess.Popen(
        [*command, str(port)], cwd=cwd, env=environment, stdout=subprocess.DEVNULL
    )
    try:
        _wait_until_listening(process, port)
        yield f"http://127.0.0.1:{port}", process.pid
    finally:
        process.kill()
        process.wait()


def _wait_until_listening(process: "subprocess.Popen[bytes]", port: int) -> None:
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.02)
    raise RuntimeError(f"the server did not start: {process.args!r}")


def find_chromium() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("ENC2DEC_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=flags)
