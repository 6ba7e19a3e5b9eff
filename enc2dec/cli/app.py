"""enc2dec app: open the pages in a browser."""

import errno
import logging
import os
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Annotated

import typer

from enc2dec.cli import output
from enc2dec.cli.options import SECTIONS, with_config
from enc2dec.config import Config
from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted

USUAL_PORTS = range(8501, 8601)


@with_config(*SECTIONS)
def command(
    config: Config,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Default: the first free one from 8501.")
    ] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. 0.0.0.0 lets a class in, as guests.")
    ] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Open no browser.")] = False,
    guests: Annotated[
        bool, typer.Option("--guests", help="Treat all as guests on loopback too, as for a proxy.")
    ] = False,
    lessons: Annotated[
        Path | None, typer.Option(help="A lesson file, or a folder of them, to offer to everybody.")
    ] = None,
) -> None:
    """Open the app, on the built-in sample or on a corpus and settings of yours."""
    port = _free_port(host, port)
    if lessons is not None:
        from enc2dec.classroom.lessons.shelf import VARIABLE, read_lessons

        read_lessons(lessons)  # a broken lesson is best reported here
        os.environ[VARIABLE] = _absolute(str(lessons))

    from streamlit.config import get_option, set_option
    from streamlit.web.cli import main as streamlit

    from enc2dec.ui import opening
    from enc2dec.ui.serving import addresses, hosting

    hosting.stay_offline()
    if guests or not addresses.is_loopback(host):
        os.environ[hosting.GUESTS_VARIABLE] = "1"
    set_option("server.address", host)  # what is read next depends on whom it is for
    if config != Config():
        os.environ[opening.START_VARIABLE] = config.with_paths(_absolute).to_toml()
        with output.progress_on_stderr() as progress:
            opening.start(progress)  # bad input is best reported here, and the server keeps it

    here = "localhost" if host in addresses.EVERYWHERE else host
    own = addresses.url(here, port)
    _announce(own, None if addresses.is_loopback(host) else addresses.student_urls(host, port))
    if not (no_browser or get_option("server.headless")):  # Streamlit opens none for an st.App
        Thread(target=_open_browser, args=(own, (here, port)), daemon=True).start()
    flags = [f"--server.address={host}", f"--server.port={port}"]
    flags += ["--logger.hideWelcomeMessage=true", *["--server.headless=true"] * no_browser]
    # Streamlit takes these flags for an edit to a running server's options, and asks for a restart.
    logging.getLogger("streamlit.config").addFilter(lambda record: "[server]" not in record.msg)
    sys.exit(streamlit(["run", str(_script()), *flags], prog_name="streamlit"))


def _announce(own: str, students: list[str] | None) -> None:
    print(f"On this computer: {own}")
    for number, url in enumerate(students or ()):
        print(f"{'or' if number else 'For students':>16}: {url}")
    if students == []:
        print("This computer is on no network, so students cannot reach it yet.")
    print("Press Ctrl+C to stop.", flush=True)


def _open_browser(url: str, address: tuple[str, int]) -> None:
    import webbrowser

    while True:
        time.sleep(0.1)
        with suppress(OSError), socket.create_connection(address):
            break
    webbrowser.open(url)


def _script() -> Path:
    package = Path(__file__).parent.parent
    packaged = package / "_app" / "app.py"
    return packaged if packaged.exists() else package.parent / "app.py"


def _absolute(path: str) -> str:
    return str(Path(path).expanduser().absolute())


def _free_port(host: str, port: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in [port] if port else USUAL_PORTS:
        try:
            socket.create_server((host, candidate), family=family).close()
        except (OSError, TypeError) as error:
            reason = str(error).partition(" (")[0]
            if getattr(error, "errno", None) != errno.EADDRINUSE:
                break
        else:
            return candidate
    place = f"{quoted(host)}, port {port}" if port else quoted(host)
    cause = f"the app cannot listen on {place} ({reason})"
    raise Enc2DecError(cause, "Choose another --port or --host.")
