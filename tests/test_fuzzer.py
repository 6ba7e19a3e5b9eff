"""The fuzzer notices each kind of failure, and repeats itself."""

import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from benchmarks.fuzz.mutation import mutate

# It forks, which is not safe among the threads of a test run.
FAILING = """
import os, sys
from pathlib import Path
from benchmarks.fuzz import running
from benchmarks.fuzz.target import Target
from enc2dec.errors import Enc2DecError

def read(folder):
    tried = len(list(out.glob("0-*")))
    if (folder / "a").read_bytes() == b"sound": return
    if tried == 0: raise KeyError
    if tried == 1: os.abort()
    if tried == 2: bytes(2**33)
    if tried == 3: sys.audit("socket.connect")
    while tried == 4: pass
    raise Enc2DecError("it is damaged", "Mend it.")

out, running.CPU_SECONDS = Path(sys.argv[1]), 0.2
target = Target(lambda: [{"a": b"sound"}], read, lambda random, files: {"a": b"damaged"})
for folder in running.fuzz(target, 0, 0.4, out).findings:
    print((folder / "report.txt").read_text().splitlines()[-1].partition(":")[0])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the fuzzer needs Linux")
def test_an_exception_a_crash_a_blow_up_a_connection_and_a_hang_are_found(tmp_path):
    root = Path(__file__).parent.parent
    found = subprocess.check_output([sys.executable, "-c", FAILING, tmp_path], cwd=root, text=True)
    assert found.split() == ["KeyError", "SIGABRT", "MemoryError", "SystemExit", "SIGPROF"]


def test_a_seed_always_gives_the_same_damage():
    def inputs():
        return [mutate(Random(seed), b'{"a": [1, "b"], "c": {"d": 2}}') for seed in range(50)]

    assert inputs() == inputs()
    assert len(set(inputs())) > 40
