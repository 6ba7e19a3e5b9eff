"""Reading speed beside the usual library for each format, and how well encodings are guessed.

python -m benchmarks.reading
"""

import io
import json
import random
import xml.etree.ElementTree as ET
from collections import Counter
from collections.abc import Callable
from functools import partial
from xml.sax.saxutils import escape

import pandas as pd

from benchmarks.audit_faults import ntrex
from benchmarks.figures import seconds
from benchmarks.harness import DATA
from enc2dec import read_corpus
from enc2dec.corpus import Upload, read_lines
from enc2dec.errors import Enc2DecError

LEGACY = {
    "cp1252": "fra deu spa por ita swe dan fin nld cat isl est",
    "cp1250": "pol ces hun hrv slk slv",
    "iso8859-2": "pol ces",
    "cp1251": "rus bul ukr",
    "koi8-r": "rus",
    "cp1256": "arb",
    "cp1257": "lit lav",
    "cp874": "tha",
    "shift_jis": "jpn",
    "euc-jp": "jpn",
    "gbk": "zho-CN",
    "mac-roman": "fra deu spa",
    "cp850": "fra deu",
}
TRIALS = 8


def cpu_seconds(work: Callable[[], object]) -> float:
    return min(seconds(work) for _ in range(3))


def speed() -> None:
    corpus = read_corpus(DATA / "tatoeba/fra-eng.zip")
    frame = pd.DataFrame({"en": corpus.src, "fr": corpus.trg})
    units = "".join(
        f'<tu><tuv xml:lang="en"><seg>{escape(pair.src)}</seg></tuv>'
        f'<tuv xml:lang="fr"><seg>{escape(pair.trg)}</seg></tuv></tu>\n'
        for pair in corpus
    )
    records = "".join(json.dumps({"en": pair.src, "fr": pair.trg}) + "\n" for pair in corpus)
    table = partial(pd.read_csv, dtype=object, keep_default_na=False)
    peers: dict[str, tuple[bytes, Callable[[io.BytesIO], object]]] = {
        "TSV, pandas": (frame.to_csv(sep="\t", index=False).encode(), partial(table, sep="\t")),
        "CSV, pandas": (frame.to_csv(index=False).encode(), table),
        "JSONL, pandas": (records.encode(), partial(pd.read_json, lines=True)),
        "Parquet, pandas": (frame.to_parquet(), lambda file: pd.read_parquet(file).to_numpy()),
        "TMX, ElementTree": (f"<tmx><body>\n{units}</body></tmx>".encode(), ET.parse),
    }
    print(f"{len(corpus):,} pairs, CPU seconds\n{'format, peer':<20}{'enc2dec':>9}{'peer':>9}")
    for name, (data, peer) in peers.items():
        ours = cpu_seconds(partial(read_corpus, Upload("a", data)))
        theirs = cpu_seconds(lambda: peer(io.BytesIO(data)))  # noqa: B023
        print(f"{name:<20}{ours:>9.2f}{theirs:>9.2f}")


def encodings() -> None:
    english, rng = ntrex("eng"), random.Random(3)
    texts = [(name, ntrex(code)) for name, codes in LEGACY.items() for code in codes.split()]
    print(f"\nLegacy encodings\n{'pairs':>6}{'right':>7}{'asks':>7}{'wrong':>7}")
    for count in (1, 5, 30, 500):
        outcomes = Counter[str]()
        for encoding, lines in texts * TRIALS:
            start = rng.randrange(len(lines) - count)
            rows = (f"{english[row]}\t{lines[row]}" for row in range(start, start + count))
            if not (saved := "\n".join(rows).encode(encoding, "ignore")).isascii():
                outcomes[_outcome(saved, encoding)] += 1
        print(f"{count:>6}" + "".join(f"{outcomes[key]:>7}" for key in ("right", "asks", "wrong")))


def _outcome(saved: bytes, encoding: str) -> str:
    try:
        lines = read_lines(Upload("a", saved)).lines
    except Enc2DecError:
        return "asks"
    return "right" if "\n".join(lines) == saved.decode(encoding) else "wrong"


if __name__ == "__main__":
    speed()
    encodings()
