"""What holds for every format, in every container, however it was saved."""

import pickle
import random
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enc2dec.config.corpus import FileFormat
from enc2dec.corpus.formats import FORMATS
from enc2dec.errors import Enc2DecError
from enc2dec.text import visible
from tests.corpus.reading import pairs, read
from tests.corpus.writing import CONTAINERS, WRITERS, files_of

PAIRS = [
    ("The café is closed, sorry.", "Le café est fermé, désolé."),
    ('Say "hi"; then go', "Dis « salut » ; puis pars"),
    ("Tom & Jerry <3 <b>", "5\xa0€ l’été"),
    ("007", "null"),
    (" two  spaces ", "1.50"),
]
SAVINGS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no final line end": lambda text: text.removesuffix("\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-be"),
    "cp1252": lambda text: text.encode("cp1252"),
}
each_writer = pytest.mark.parametrize("writer", WRITERS)


def test_every_format_has_a_writer_and_a_setting():
    written = {writer.split(":")[0] for writer in WRITERS}
    assert written == set(get_args(FileFormat)) == FORMATS.keys() - {"xml"}


@each_writer
def test_every_container_and_way_of_saving_gives_the_same_corpus(writer):
    clean = read(*files_of(writer, PAIRS))
    assert pairs(clean) == PAIRS
    assert [clean.row_of(line) for line in clean.lines] == list(range(len(PAIRS)))
    assert pickle.loads(pickle.dumps(clean)).digest == clean.digest
    for name, pack in CONTAINERS.items():
        assert read(*map(pack, files_of(writer, PAIRS))).digest == clean.digest, name
    for name, save in SAVINGS.items():
        assert read(*files_of(writer, PAIRS, save)).digest == clean.digest, name
    assert read(*files_of(writer, PAIRS), file_format=writer.split(":")[0]).digest == clean.digest


@each_writer
def test_a_pair_begins_on_its_line(writer):
    words = [(f"word{n}", f"mot{n}") for n in "abc"]
    files = files_of(writer, words)
    lines = read(*files).lines.tolist()
    if writer.startswith(("parquet", "xlsx", "json:one line")):
        assert lines == ([2, 3, 4] if writer == "xlsx" else [1, 2, 3])
        return
    text = files[0].split(b"\n")
    for (src, _), line, following in zip(words, lines, [*lines[1:], len(text) + 1], strict=True):
        assert src.encode() in b"".join(text[line - 1 : following - 1])


@pytest.mark.parametrize(
    "writer", [w for w in WRITERS if w not in ("text:aligned", "wmt:sgm", "wmt:iwslt")]
)
def test_the_sides_can_be_exchanged(writer):
    names = (2, 1) if writer in ("bars", "json:lists") else ("French", "EN")
    corpus = read(*files_of(writer, PAIRS), src=names[0], trg=names[1])
    assert pairs(corpus) == [(trg, src) for src, trg in PAIRS]


TEXT = st.text("ab é語,;\"'<>&{}[]\\/\u2028", min_size=1, max_size=9).map("x{}y".format)


@each_writer
@settings(max_examples=12)
@given(st.lists(st.tuples(TEXT, TEXT), min_size=2, max_size=4))
def test_any_text_comes_back(writer, written):
    assert pairs(read(*files_of(writer, written))) == written


@each_writer
def test_a_damaged_file_gives_a_corpus_or_a_plain_error(writer):
    rng = random.Random(writer)
    *others, file = files_of(writer, PAIRS)
    for _ in range(30):
        data = bytearray(rng.choice([bytes] * 7 + list(CONTAINERS.values()))(file))
        at = rng.randrange(len(data))
        data[at : at + rng.choice([1, 1, 9, len(data)])] = rng.randbytes(rng.randrange(2))
        try:
            corpus = read(*others, bytes(data))
        except Enc2DecError as error:
            message = str(error)
        else:
            assert len(corpus.src) == len(corpus.trg) == len(set(corpus.lines))
            message = " ".join(corpus.notes)
        assert visible(message) == message
