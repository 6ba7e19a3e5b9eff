"""Tasks for a job's process to import."""

import os
import time

from enc2dec import Enc2DecError


def for_ever(progress):
    while True:
        progress(str(os.getpid()), 0.5)
        time.sleep(0.01)


def answer(progress):
    print("noise on stdout")
    return 42


def refuse(progress):
    raise Enc2DecError("it is wrong", "Fix it.", "a.tsv", 3)


def die(progress):
    os._exit(9)
