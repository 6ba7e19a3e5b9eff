"""Downloading a public corpus once, and reading it from the cache ever after."""

import os
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from enc2dec.corpus.corpus import Corpus
from enc2dec.corpus.datasets import DATASETS, Dataset, RemoteFile
from enc2dec.corpus.read import read_corpus
from enc2dec.errors import Enc2DecError
from enc2dec.progress import Progress, silent
from enc2dec.text import quoted

HOST = "https://raw.githubusercontent.com"
TIMEOUT_SECONDS = 20.0
_CHUNK = 2**16


def fetch_corpus(
    name: str,
    *,
    src: str | None = None,
    trg: str | None = None,
    split: str | None = None,
    progress: Progress = silent,
) -> Corpus:
    """Two languages of a corpus in `DATASETS`, such as `fetch_corpus("multi30k", trg="fr")`."""
    dataset = DATASETS[_pick(name, DATASETS, "enc2dec", "dataset")]
    split = _pick(dataset.splits[0] if split is None else split, dataset.splits, name, "split")
    src, trg = _pick_languages(dataset, src, trg)
    paths = []
    for index, language in enumerate((src, trg)):
        meter = _Meter(progress, f"Fetching {dataset.title}", start=index / 2)
        paths.append(_download(dataset, dataset.files[split, language], meter))
    progress(f"Fetching {dataset.title}", 1.0)
    return replace(
        read_corpus(paths[0], paths[1], header=False, file_format="text"),
        name=f"{dataset.title} {split} {src}-{trg}",
        credit=f"{dataset.credit}. Licence: {dataset.licence}.",
    )


def _pick(asked: str, valid: Collection[str], owner: str, kind: str) -> str:
    if not isinstance(asked, str) or asked.lower() not in valid:
        cause = f"{owner} has no {kind} {quoted(asked)}"
        raise Enc2DecError(cause, f"Choose one of: {', '.join(valid)}.")
    return asked.lower()


def _pick_languages(dataset: Dataset, src: str | None, trg: str | None) -> tuple[str, str]:
    """A side that is not named takes its default, or the other one if that is taken."""
    src, trg = (
        None if asked is None else _pick(asked, dataset.languages, dataset.title, "language")
        for asked in (src, trg)
    )
    src = src or (dataset.default_trg if trg == dataset.default_src else dataset.default_src)
    trg = trg or (dataset.default_src if src == dataset.default_trg else dataset.default_trg)
    if src == trg:
        remedy = f"Choose two of: {', '.join(dataset.languages)}."
        raise Enc2DecError(f"source and target are both {quoted(src)}", remedy)
    return src, trg


@dataclass
class _Meter:
    """The progress bar that pooch drives. Each of the two files is half of the work."""

    progress: Progress
    task: str
    start: float
    total: int = 0
    received: int = 0

    def update(self, count: int) -> None:
        self.received += count
        share = min(self.received / self.total, 1.0) if self.total else 0.0
        self.progress(self.task, self.start + share / 2)

    def reset(self) -> None:
        self.received = 0

    close = reset


def _download(dataset: Dataset, file: RemoteFile, meter: _Meter) -> Path:
    import pooch
    from pooch.core import stream_download  # `pooch.retrieve` is this plus a log line on stderr

    folder = Path(os.environ.get("ENC2DEC_CACHE") or pooch.os_cache("enc2dec")).expanduser()
    path = folder / dataset.title.lower() / dataset.commit[:12] / Path(file.path).name
    host = (os.environ.get("ENC2DEC_MIRROR") or HOST).rstrip("/")
    url = f"{host}/{dataset.repository}/{dataset.commit}/{file.path}"
    meter.update(0)
    try:
        if not path.is_file() or pooch.file_hash(str(path)) != file.sha256:
            path.parent.mkdir(parents=True, exist_ok=True)
            get = pooch.HTTPDownloader(meter, chunk_size=_CHUNK, timeout=TIMEOUT_SECONDS)
            # It writes to a temporary file, which takes the real name once its checksum is right.
            stream_download(url, path, f"sha256:{file.sha256}", get)
    except (OSError, ValueError) as error:
        raise _explain(error, url, folder) from None
    return path


def _explain(error: Exception, url: str, folder: Path) -> Enc2DecError:
    from requests import HTTPError, RequestException, Timeout  # pooch's own HTTP client

    remedy = "Try again later, or set ENC2DEC_MIRROR to a server that has the file."
    if isinstance(error, HTTPError) and error.response is not None:
        cause = f"the server answered with HTTP {error.response.status_code}"
    elif isinstance(error, Timeout):
        cause = f"the server did not answer within {TIMEOUT_SECONDS:g} seconds"
    elif isinstance(error, RequestException):
        cause = "the server could not be reached, or the connection broke"
        remedy = "Check the network, and ENC2DEC_MIRROR if it is set. The sample works offline."
    elif isinstance(error, OSError):
        cause = f"the download cannot be kept here ({error.strerror or error})"
        return Enc2DecError(cause, "Set ENC2DEC_CACHE to a folder with free space.", folder)
    else:
        cause = "the download has the wrong checksum, so it was discarded"
    return Enc2DecError(cause, remedy, url)
