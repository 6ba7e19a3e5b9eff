"""enc2dec app: open the pages in a browser."""

import os
import socket
import sys
from pathlib import Path
from typing import Annotated

import typer

from enc2dec.cli import output
from enc2dec.cli.options import SECTIONS, with_config
from enc2dec.config import Config
from enc2dec.errors import Enc2DecError
from enc2dec.pipeline import Pipeline
from enc2dec.text import quoted


@with_config(*SECTIONS)
def command(
    config: Config,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Default: the first free one from 8501.")
    ] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Open no browser.")] = False,
) -> None:
    """Open the app, on the built-in sample or on a corpus and settings of yours."""
    _check_address(host, port)
    if config != Config():
        with output.progress_on_stderr() as progress:
            Pipeline(config, progress=progress).plan()  # bad input is best reported here
        os.environ["ENC2DEC_START"] = config.with_paths(_absolute).to_toml()

    from streamlit.web.cli import main as streamlit

    flags = [f"--server.address={host}"]
    flags += [f"--server.port={port}"] if port else []
    flags += ["--server.headless=true"] if no_browser else []
    sys.exit(streamlit(["run", str(_script()), *flags], prog_name="streamlit"))


def _script() -> Path:
    package = Path(__file__).parent.parent
    packaged = package / "_app" / "app.py"
    return packaged if packaged.exists() else package.parent / "app.py"


def _absolute(path: str) -> str:
    return str(Path(path).expanduser().absolute())


def _check_address(host: str, port: int | None) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port or 0), family=family).close()
    except (OSError, TypeError) as error:
        place = f"{quoted(host)}, port {port}" if port else quoted(host)
        cause = f"the app cannot listen on {place} ({str(error).partition(' (')[0]})"
        raise Enc2DecError(cause, "Choose another --port or --host.") from None
