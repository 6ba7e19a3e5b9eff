import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


def unavailable(reason):
    """Skip on a machine that lacks something; CI must have everything."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora, which is not part of the repository."""
    folder = Path(os.environ.get("ENC2DEC_DATA", ROOT.parent / "shared" / "data")).resolve()
    if not (folder / "MANIFEST.tsv").is_file():
        unavailable("the public test corpora are absent: set ENC2DEC_DATA to their folder")
    return folder
