"""Reading a corpus from files."""

from dataclasses import replace
from importlib.resources import files
from pathlib import PurePath

from enc2dec.corpus.aligned import parse_aligned
from enc2dec.corpus.corpus import Corpus, assemble
from enc2dec.corpus.decoding import is_evidently_utf8
from enc2dec.corpus.lines import TextFile, read_lines
from enc2dec.corpus.source import Source, Upload, load
from enc2dec.corpus.tsv import parse_tsv
from enc2dec.errors import Enc2DecError, Note
from enc2dec.progress import Progress, silent
from enc2dec.text import quoted

_TASK = "Reading the corpus"


def read_corpus(
    path: Source,
    trg_path: Source | None = None,
    *,
    src: str | int | None = None,
    trg: str | int | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    uneven: bool = False,
    progress: Progress = silent,
) -> Corpus:
    r"""Read one TSV file or two aligned text files, plain or gzipped.

    `src` and `trg` choose columns by heading, language code or number from 1; with two files
    they have no effect. `header` says whether the first row is one, and None detects it.
    Whatever was guessed, skipped or repaired is in the corpus's `notes`.

    >>> read_corpus(Upload("a.tsv", b"English\tSpanish\nsun\tsol\n"), src="es", trg="en")[0]
    Pair(src='sol', trg='sun', line=2)
    """
    if header not in (True, False, None):
        raise Enc2DecError(f"the header option is {quoted(header)}", "Use True, False or None.")
    progress(_TASK, 0.0)
    if trg_path is None:
        texts = [read_lines(path, encoding=encoding)]
        progress(_TASK, 0.4)
        sides = parse_tsv(texts[0], src, trg, header)
    else:
        texts = _read_both(load(path), load(trg_path), encoding)
        progress(_TASK, 0.7)
        sides = parse_aligned(texts[0], texts[1], header, uneven)
    name = " + ".join(PurePath(text.name).name for text in texts)
    corpus = assemble(sides, name, (texts[0].name, texts[-1].name))
    progress(_TASK, 1.0)
    return corpus


def sample_corpus() -> Corpus:
    """The English-French corpus that comes with enc2dec."""
    name = "sample.en-fr.tsv"
    upload = Upload(name, files("enc2dec.corpus").joinpath(name).read_bytes())
    return replace(
        read_corpus(upload, header=False),
        notes=(),  # it is known to be plain TSV, so nothing about it was a guess
        name="Built-in sample (en-fr)",
        credit="Model-written for enc2dec. Licence: MIT.",
    )


def _read_both(src: Upload, trg: Upload, encoding: str | None) -> list[TextFile]:
    """One option serves both files, so it must not garble the one that did not need it."""
    texts = []
    for file, other in ((src, trg), (trg, src)):
        if encoding and is_evidently_utf8(file.data) and not _is_utf8(other.data):
            text = read_lines(file)
            note = Note(f"{file.name} was read as UTF-8, which it is.", "encoding", file.name)
            texts.append(replace(text, notes=(note, *text.notes)))
        else:
            texts.append(read_lines(file, encoding=encoding))
    return texts


def _is_utf8(data: bytes) -> bool:
    return (data.isascii() and b"\0" not in data) or is_evidently_utf8(data)
