"""The far end of a job: read a task from stdin, report on stdout, and go on until stdin ends."""

import os
import pickle
import sys
import time
from types import GeneratorType

from enc2dec.errors import Enc2DecError

SECONDS_BETWEEN_REPORTS = 0.1
NICENESS = 5


def main() -> None:
    channel, sys.stdout = sys.stdout.buffer, sys.stderr  # a stray print must not reach the channel
    reported = 0.0
    if "--patient" in sys.argv and hasattr(os, "nice"):
        os.nice(NICENESS)

    def send(kind: str, value: object) -> None:
        # If the app has gone, this fails, which is what ends the worker.
        pickle.dump((kind, value), channel, pickle.HIGHEST_PROTOCOL)
        channel.flush()

    def progress(task: str, done: float) -> None:
        nonlocal reported
        if done == 0 or time.monotonic() - reported > SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            send("progress", (task, done))

    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        try:
            result = pickle.load(sys.stdin.buffer)(progress)
            if isinstance(result, GeneratorType):
                partials, result = result, None
                for result in partials:
                    send("partial", result)
            send("result", result)
        except Enc2DecError as error:
            send("error", error)


if __name__ == "__main__":
    main()
