"""Tasks for a job's process to import."""

import itertools
import os
import socket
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


def count_until(path, progress):
    """Yields its process id and a count, until the file exists."""
    for count in itertools.count():
        yield os.getpid(), count
        if path.exists():
            return
        time.sleep(0.01)


def niceness(progress):
    yield os.nice(0)


def policy(progress):
    return os.sched_getscheduler(0)


def deaf(progress):
    progress(str(os.getpid()), 0.5)
    time.sleep(600)


def pid(progress):
    return os.getpid()


def hoard(progress):
    held = []
    for _ in range(40):
        held.append(b"x" * 2**24)
        time.sleep(0.05)


def connect(port, progress):
    socket.create_connection(("127.0.0.1", port)).close()
    return "connected"
