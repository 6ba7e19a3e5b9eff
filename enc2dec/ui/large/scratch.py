"""A temporary folder that goes when the server does, even if that is killed."""

import subprocess
import sys
import weakref
from pathlib import Path
from tempfile import mkdtemp

from enc2dec.errors import Enc2DecError

REMEDY = "Start the app with TMPDIR set to a folder that has room."
# Its input ends when we close it, or when we die. A pass may write for a moment longer.
_KEEPER = """
import os, shutil, signal, sys, time
signal.signal(signal.SIGINT, signal.SIG_IGN)
signal.signal(signal.SIGTERM, signal.SIG_IGN)
sys.stdin.read()
for _ in range(50):
    shutil.rmtree(sys.argv[1], ignore_errors=True)
    if not os.path.exists(sys.argv[1]):
        break
    time.sleep(0.1)
"""


class Scratch:
    def __init__(self) -> None:
        try:
            self.path = Path(mkdtemp(prefix="enc2dec-"))
        except OSError as error:
            cause = f"temporary files cannot be written ({error.strerror})"
            raise Enc2DecError(cause, REMEDY) from None
        command = [sys.executable, "-I", "-S", "-c", _KEEPER, str(self.path)]
        keeper = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
        self.remove = weakref.finalize(self, keeper.communicate)
