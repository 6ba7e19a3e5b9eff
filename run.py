"""Set up enc2dec in .venv with nothing but Python, then open the app or run the tests.

    python run.py [options of `enc2dec app`]
    python run.py test [options of pytest]

With --torch cpu, or a CUDA build such as --torch cu130, that build comes from PyTorch's own index.
"""

import argparse
import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PIP = [str(PYTHON), "-m", "pip", "install", "--constraint", "constraints.txt"]


def install(extra: str, torch_build: "str | None") -> None:
    """Install the tested versions, unless this checkout's lists are already installed."""
    lists = [ROOT / name for name in ("constraints.txt", "requirements.txt", "pyproject.toml")]
    wanted = hashlib.sha256(b"".join([bytes(ROOT), *map(Path.read_bytes, lists)])).hexdigest()
    stamp = VENV / f"enc2dec-{extra or 'app'}.installed"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted and not torch_build:
        return
    if not (PYTHON.exists() and any(PYTHON.parent.glob("pip*"))):
        print("Creating .venv. The first installation takes a few minutes.", flush=True)
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    if torch_build:
        index = f"https://download.pytorch.org/whl/{torch_build}"
        # Without this, pip would keep another build of the same version.
        replace = ["--force-reinstall", "--no-deps"]
        subprocess.run([*PIP, *replace, "--index-url", index, "torch"], cwd=ROOT, check=True)
    subprocess.run([*PIP, "--editable", f".[{extra}]" if extra else "."], cwd=ROOT, check=True)
    stamp.write_text(wanted)


def pytest_command(arguments: "list[str]") -> "list[str]":
    """The whole suite runs in two processes. Chosen tests, or a debugger, get one."""
    chosen = any(not each.startswith("-") or each.startswith(("-k", "--pdb")) for each in arguments)
    return ["pytest", *([] if chosen else ["-n", "2"]), *arguments]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("--torch", metavar="BUILD", help="cpu, or a CUDA build such as cu130")
    options, rest = parser.parse_known_args()
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what an older Python would run
        sys.exit("enc2dec needs Python 3.11 or newer. Run this script with one.")

    testing = rest[:1] == ["test"]
    try:
        install("test" if testing else "", options.torch)
    except subprocess.CalledProcessError:
        sys.exit("The installation failed, for the reason above. Run this again to resume it.")
    command = [
        str(PYTHON),
        "-m",
        *(pytest_command(rest[1:]) if testing else ["enc2dec", "app", *rest]),
    ]
    os.chdir(ROOT if testing else Path.cwd())
    if os.name != "nt":
        os.execv(command[0], command)  # so that stopping this process stops the app
    try:
        return subprocess.call(command)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
