"""Reading a corpus from files."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import PurePath

from enc2dec.corpus.corpus import Corpus, assemble
from enc2dec.corpus.globs import as_parts
from enc2dec.corpus.options import Options
from enc2dec.corpus.parse import parse
from enc2dec.corpus.source import load
from enc2dec.corpus.tables.labels import matches
from enc2dec.corpus.text.decoding import is_evidently_utf8, is_utf8
from enc2dec.corpus.text.document import Document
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
    `uneven` accepts two files of unequal length, to audit them. docs/formats.md has the rest.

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
    sides = parse(documents_of(found, encoding), options)
    progress(_TASK, 0.9)
    sides = replace(sides, notes=(*(note for _, notes in loaded for note in notes), *sides.notes))
    given = [source.name if isinstance(source, Upload) else str(source) for source in sources]
    on_disk = not any(isinstance(source, Upload) for source in sources)
    sides = replace(sides, notes=(*sides.notes, *notes_on_names(given, options, on_disk)))
    corpus = assemble(sides, name_of(given), (given[0], given[-1]))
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


def name_of(given: Sequence[str]) -> str:
    return " + ".join(PurePath(each).name for each in given)


def notes_on_names(given: Sequence[str], options: Options, on_disk: bool = True) -> list[Note]:
    """Of two files the first is the source and the second its target, whatever they are called."""
    endings = [PurePath(name).suffix[1:] for name in given]
    if len(given) != 2:
        return []
    if on_disk and (pattern := as_parts(given)):
        message = (
            f"{given[0]} was read as the source and {given[1]} as its target. "
            f"If they are two parts of one corpus, give the glob '{pattern}', in its quotes."
        )
        return [Note(message, "two-parts", given[0])]
    if not all(map(matches, endings, (str(options.trg), str(options.src)))):
        return []
    message = (
        f"The source is the first file, {given[0]}. To turn that round, give {given[1]} first."
    )
    return [Note(message, "direction", given[0])]


def encodings_of(encoding: str | None, files: int) -> list[str | None]:
    """
    >>> encodings_of("cp1252", 2), encodings_of(",cp1252", 2)
    (['cp1252', 'cp1252'], [None, 'cp1252'])
    """
    if files == 2 and encoding and "," in encoding:
        return [name.strip() or None for name in encoding.split(",", 1)]
    return [encoding] * files


def documents_of(found: list[Upload], encoding: str | None) -> list[Document]:
    """One name may serve both files, so it must not garble the one that did not need it."""
    if len(found) == 1 or not isinstance(encoding, str):
        return [Document(file, encoding) for file in found]
    if "," in encoding:
        return list(map(Document, found, encodings_of(encoding, 2)))
    documents = []
    for file, other in (found, found[::-1]):
        if is_evidently_utf8(file.data) and (b"\0" in other.data or not is_utf8(other.data)):
            note = Note(f"{file.name} was read as UTF-8, which it is.", "encoding", file.name)
            documents.append(Document(file, None, [note]))
        else:
            documents.append(Document(file, encoding))
    return documents
