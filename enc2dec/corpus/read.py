"""Reading a corpus from files."""

from dataclasses import replace
from importlib.resources import files
from pathlib import PurePath

from enc2dec.corpus.corpus import Corpus, assemble
from enc2dec.corpus.decoding import is_evidently_utf8
from enc2dec.corpus.document import Document
from enc2dec.corpus.labels import matches
from enc2dec.corpus.options import Options
from enc2dec.corpus.parse import parse
from enc2dec.corpus.source import load
from enc2dec.corpus.upload import Source, Upload
from enc2dec.errors import Enc2DecError, Note
from enc2dec.progress import Progress, silent

_TASK = "Reading the corpus"


def read_corpus(
    path: Source,
    trg_path: Source | None = None,
    *,
    src: str | int | None = None,
    trg: str | int | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    file_format: str | None = None,
    separator: str | None = None,
    quoting: bool | None = None,
    skip_rows: int | None = None,
    sheet: str | int | None = None,
    member: str | None = None,
    inline_codes: bool | None = None,
    uneven: bool = False,
    progress: Progress = silent,
) -> Corpus:
    r"""Read one file or two aligned ones, in any format of `FORMATS`, compressed or not.

    `src` and `trg` choose columns by heading, language code or number from 1. Each option that
    is None is worked out, and whatever was guessed, skipped or repaired is in the corpus's
    `notes`. What cannot be worked out raises `Unclear`, which names the option to set.
    `uneven` accepts two files of unequal length, to audit them. docs/corpora.md has the rest.

    >>> read_corpus(Upload("a.tsv", b"English\tSpanish\nsun\tsol\n"), src="es", trg="en")[0]
    Pair(src='sol', trg='sun', line=2)
    """
    options = Options(
        src=src,
        trg=trg,
        encoding=encoding,
        header=header,
        file_format=file_format,
        separator=separator,
        quoting=quoting,
        skip_rows=skip_rows,
        sheet=sheet,
        member=member,
        inline_codes=inline_codes,
        uneven=uneven,
    )
    progress(_TASK, 0.0)
    sources = [path] if trg_path is None else [path, trg_path]
    loaded = [load(source, options) for source in sources]
    found = [file for inside, _ in loaded for file in inside]
    if len(found) > 2:
        cause = f"these are {len(found)} files, counting those in archives"
        raise Enc2DecError(cause, "Give an archive that holds both sides alone.", found[0].name)
    progress(_TASK, 0.3)
    sides = parse(_documents(found, encoding), options)
    progress(_TASK, 0.9)
    sides = replace(sides, notes=(*(note for _, notes in loaded for note in notes), *sides.notes))
    given = [source.name if isinstance(source, Upload) else str(source) for source in sources]
    name = " + ".join(PurePath(each).name for each in given)
    sides = replace(sides, notes=(*sides.notes, *_reversed(given, options)))
    corpus = assemble(sides, name, (given[0], given[-1]))
    progress(_TASK, 1.0)
    return corpus


def sample_corpus() -> Corpus:
    """The English-French corpus that comes with enc2dec."""
    name = "sample.en-fr.tsv"
    upload = Upload(name, files("enc2dec.corpus").joinpath(name).read_bytes())
    return replace(
        read_corpus(upload, header=False, file_format="tsv"),
        notes=(),  # it is known to be plain TSV, so nothing about it was a guess
        name="Built-in sample (en-fr)",
        credit="Model-written for enc2dec. Licence: MIT.",
    )


def _reversed(given: list[str], options: Options) -> list[Note]:
    """Of two files the first is the source, even if `src` and `trg` seem to say otherwise."""
    endings = [PurePath(name).suffix[1:] for name in given]
    if len(given) != 2 or not all(map(matches, endings, (str(options.trg), str(options.src)))):
        return []
    message = (
        f"The source is the first file, {given[0]}. To turn that round, give {given[1]} first."
    )
    return [Note(message, "direction", given[0])]


def _documents(found: list[Upload], encoding: str | None) -> list[Document]:
    """One name may serve both files, so it must not garble the one that did not need it."""
    if len(found) == 1 or not isinstance(encoding, str):
        return [Document(file, encoding) for file in found]
    if "," in encoding:
        names = [name.strip() or None for name in encoding.split(",", 1)]
        return list(map(Document, found, names))
    documents = []
    for file, other in (found, found[::-1]):
        if is_evidently_utf8(file.data) and not _is_utf8(other.data):
            note = Note(f"{file.name} was read as UTF-8, which it is.", "encoding", file.name)
            documents.append(Document(file, None, [note]))
        else:
            documents.append(Document(file, encoding))
    return documents


def _is_utf8(data: bytes) -> bool:
    return (data.isascii() and b"\0" not in data) or is_evidently_utf8(data)
