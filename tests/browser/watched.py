"""`python watched.py LOG MODULE ...` runs a module, and logs its output and any reach outside."""

import os
import runpy
import sys
from pathlib import Path

LOOPBACK = ("127.0.0.1", "::1", "localhost", "0.0.0.0", None)


def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        address = arguments[1] if event == "socket.connect" else arguments
        if isinstance(address, tuple) and address[0] not in LOOPBACK:
            print("REACHED OUT to", address[0], flush=True)
            raise OSError("the test allows no connection")


if __name__ == "__main__":
    sys.stdout = sys.stderr = Path(sys.argv[1]).open("w", buffering=1)  # noqa: SIM115
    sys.argv, sys.path[0] = sys.argv[2:], ""
    os.environ["no_proxy"] = "*"  # a proxy on loopback would hide where it goes
    sys.addaudithook(watch)
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
