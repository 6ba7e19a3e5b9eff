"""Every corpus format, in any container and encoding, read whole and in shards."""

import json
from datetime import date
from decimal import Decimal
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Any, get_args

from benchmarks.fuzz.mutation import mutate, unzipped, zipped
from benchmarks.fuzz.target import Files, Target
from enc2dec.config.corpus import CorpusSettings, FileFormat
from enc2dec.corpus import Corpus, read_corpus
from enc2dec.corpus.shards import head_of, open_shards

PAIRS = [
    ("The café is closed, sorry.", "Le café est fermé, désolé."),
    ('Say "hi"; then go', "Dis « salut » ; puis pars"),
    ("Tom & Jerry <3", "5\xa0€ l’été"),
    ("007", "1.50"),
    ("We live by the sea.", "Nous habitons au bord de la mer."),
]
_OPTIONS: dict[str, list[Any]] = {
    "src": [1, 3, 0, "en", "fr", "", "source"],
    "trg": [2, -1, "fr", "translation.fr"],
    "encoding": [
        "utf-8",
        "utf-16",
        "utf-32",
        "utf-7",
        "cp932",
        "latin-1,",
        "idna",
        "unicode_escape",
    ],
    "header": [True, False],
    "file_format": list(get_args(FileFormat)),
    "separator": ["tab", ",", " ", "\\", "]", "^", "é", "\0"],
    "quoting": [True, False],
    "skip_rows": [0, 1, 3, 2**63],
    "sheet": [1, 2, "data"],
    "member": ["data", "a.en,a.fr", ""],
    "inline_codes": [False],
}
_SAVED_AS = ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252", "cp1251", "gb18030"]
_TYPED = {"id": 7, "on": True, "day": date(2020, 1, 2), "score": Decimal("0.5"), "none": None}
_WRITTEN = [
    'sep=;\nA title\n\nid;English;French\n1;"one\ntwo";"un ""deux"""\n2;sea;mer\n',
    'en\tfr\n"one\ntwo"\t"un ""deux"""\nsea\tmer\n',
    "The sun is up.\nThe sea is calm.\n\nThe boats go out.\n",
    '["sun", "soleil"]\n["sea", "mer"]\n["sky", "ciel"]\n',
    '{"columns": ["en", "fr"], "index": [0, 1], "data": [["sun", "soleil"], ["sea", "mer"]]}',
    '{"en": {"0": "sun", "1": "sea"}, "fr": {"0": "soleil", "1": "mer"}}',
    '{"en": ["sun", "sea"], "fr": ["soleil", "mer"]}',
    '<?xml version="1.0" encoding="ISO-8859-1"?>\n<!DOCTYPE xliff [ ]><!-- made -->\n'
    '<xliff srcLang="en" trgLang="fr"><unit translate="yes"><segment><source>a<cp hex="1"/>'
    '<ph>{0}</ph></source><target><pc id="1">b</pc></target></segment></unit></xliff>',
]


def _writing() -> Any:
    """The contract test's writers. Each format must have one, so each is fuzzed."""
    return import_module("tests.corpus.writing")


def sound() -> list[Files]:
    writing = _writing()
    typed = [record | _TYPED for record in writing.records(PAIRS)]
    rows = [list(typed[0]), *(list(record.values()) for record in typed), ["=A1", "x"]]
    odd = [record | {"ids": [1, 2], "raw": b"\xff"} for record in typed]
    corpora = [writing.files_of(writer, PAIRS) for writer in writing.WRITERS]
    corpora += [[text.encode()] for text in _WRITTEN]
    corpora += [[writing.parquet(odd, compression=None, store_schema=kept)] for kept in (0, 1)] * 2
    corpora += [[writing.workbook(data=rows)]] * 6  # it has six parts to damage
    corpora += [[zipped({"README": b"Hi", "a.en": b"sun\nsea\n", "a.fr": b"soleil\nmer\n"})]]
    return [dict(zip(("a.en", "a.fr"), map(_undated, files), strict=False)) for files in corpora]


def _undated(data: bytes) -> bytes:
    if not data.startswith(b"PK"):
        return data
    parts = unzipped(data).items()
    return zipped(
        {name: part for name, part in parts if "docProps" not in name and "theme" not in name}
    )


def vary(random: Random, files: Files) -> Files:
    name = random.choice(sorted(files))
    if random.random() < 0.15:  # a glob, with a sound part before or after the damaged one
        copies = {each.replace("a", random.choice("0b")): data for each, data in files.items()}
        files = files | copies
    data = mutate(random, files[name])
    if random.random() < 0.15:
        text = data.decode(errors="replace").replace("\n", random.choice(["\n", "\r\n", "\r"]))
        data = text.encode(random.choice(_SAVED_AS), "replace")
        data = mutate(random, data) if random.random() < 0.3 else data
    if random.random() < 0.15:
        data = random.choice(list(_writing().CONTAINERS.values()))(data)
        data = mutate(random, data) if random.random() < 0.6 else data
    asked = random.sample(sorted(_OPTIONS), random.choice([0, 0, 0, 1, 1, 2]))
    options = {key: random.choice(_OPTIONS[key]) for key in asked}
    return files | {name: data, "options.json": json.dumps(options).encode()}


def _options(folder: Path) -> dict[str, Any]:
    path = folder / "options.json"
    return json.loads(path.read_bytes()) if path.exists() else {}


def _use(corpus: Corpus) -> None:
    assert len(corpus.src) == len(corpus.trg) == len(set(corpus.lines.tolist())) > 0
    assert corpus.row_of(corpus[-1].line) == len(corpus) - 1
    "".join([*corpus.src, *corpus.trg, *corpus.notes]).encode()


def read_whole(folder: Path) -> None:
    _use(read_corpus(*sorted(folder.glob("a.*")), **_options(folder)))


def read_in_shards(folder: Path) -> None:
    sides = [f"{folder}/*{path.suffix}" for path in sorted(folder.glob("a.*"))]
    settings = CorpusSettings(paths=tuple(sides), **_options(folder))
    size = sum(path.stat().st_size for path in folder.iterdir())
    big = open_shards(settings, shard_rows=2 + size // 2000)
    taken = big.take(range(len(big)))
    _use(taken)
    if len(big.parts) == 1:
        whole = read_corpus(*big.parts[0].paths[: len(sides)], **settings.reading)
        assert list(taken) == list(whole), "the shards hold other pairs than the whole file"
    _use(head_of(settings, 3))


TARGETS = {"corpus": Target(sound, read_whole, vary), "shards": Target(sound, read_in_shards, vary)}
