import compileall
import gc
import os
import sys
from unittest.mock import patch

import pytest
from hypothesis import settings

from benchmarks.harness import DATA, ROOT
from enc2dec import read_corpus, sample_corpus
from enc2dec.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
MAIN = sys.modules["__main__"]


def pytest_configure():
    # The tests' tensors are too small to share out, and threads that wait for them spin.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    if sys.dont_write_bytecode:  # each of the many processes started here would compile it all
        compileall.compile_dir(ROOT / "enc2dec", quiet=2)


def pytest_collection_finish():
    """Spare every full garbage collection from walking torch and transformers."""
    gc.freeze()


@pytest.fixture(autouse=True)
def _own_main():
    """AppTest leaves its script as `__main__`, which a spawned worker would then run."""
    yield
    sys.modules["__main__"] = MAIN


@pytest.fixture(autouse=True)
def _own_environment():
    """`enc2dec app` passes its arguments to the pages in variables, which must not outlive it."""
    with patch.dict(os.environ):
        yield


def unavailable(reason):
    """Skip on a machine that lacks something; CI must have everything."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora, which is not part of the repository."""
    if not (DATA / "MANIFEST.tsv").is_file():
        unavailable("the public test corpora are absent: set ENC2DEC_DATA to their folder")
    return DATA


@pytest.fixture(scope="session")
def multi30k(data):
    return read_corpus(data / "multi30k/train.en.gz", data / "multi30k/train.de.gz")


@pytest.fixture(scope="session")
def sample():
    return sample_corpus()


@pytest.fixture
def cli(capsys):
    """Run the command in this process. Returns its exit status, stdout and stderr."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return (stop.value.code, *capsys.readouterr())

    return run
