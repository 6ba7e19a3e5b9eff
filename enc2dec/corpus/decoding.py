"""From bytes to text. An encoding is marked, named or UTF-8: a guess is only ever advice."""

import codecs

from enc2dec.corpus.source import Upload
from enc2dec.errors import Enc2DecError, Note
from enc2dec.text import quoted

# UTF-32 comes first because its little-endian mark begins with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_SAMPLE = 2**16


def decode(file: Upload, encoding: str | None) -> tuple[str, list[Note]]:
    r"""The text of a file, less its byte-order mark.

    >>> decode(Upload("a.txt", b"caf\xe9"), "cp1252")
    ('café', [])
    """
    asked = None if encoding is None else _codec_name(encoding)
    marked = next((name for mark, name in _MARKS.items() if file.data.startswith(mark)), None)
    used = marked or asked or "utf-8"
    try:
        text = file.data.decode(used).removeprefix("\ufeff")
    except UnicodeError as error:
        raise _undecodable(file, used, getattr(error, "start", 0), bool(marked)) from None
    head = text[:_SAMPLE]
    if head.count("\0") * 100 > len(head):  # crawled text has the odd NUL, but never this many
        raise _binary(file, head.count("\n", 0, head.index("\0")) + 1)

    notes = []
    if marked and asked and asked[:6].rstrip("-") not in marked:
        message = f"{file.name} was read as {marked}, not {asked}: its byte-order mark says so."
        notes.append(Note(message, "encoding", file.name))
    elif not used.startswith("utf") and is_evidently_utf8(file.data):
        message = f"{file.name} was read as {used}, as asked, but it looks like UTF-8."
        notes.append(Note(message, "encoding", file.name))
    return text, notes


def is_evidently_utf8(data: bytes) -> bool:
    """Text beyond ASCII is almost never valid UTF-8 by accident."""
    try:
        return not data.decode("utf-8").isascii() and b"\0" not in data
    except UnicodeDecodeError:
        return False


def _codec_name(encoding: str) -> str:
    try:
        "a".encode(encoding)  # lookup alone would accept codecs such as base64
        return codecs.lookup(encoding).name
    except (LookupError, TypeError, ValueError):
        cause = f"{quoted(encoding)} is not a known text encoding"
        raise Enc2DecError(cause, "Use a name such as utf-8, cp1252 or shift_jis.") from None


def _undecodable(file: Upload, used: str, start: int, marked: bool) -> Enc2DecError:
    line = _line_at(file.data, start, used)
    if marked:
        cause = f"the file is marked as {used.upper()}, but this line is damaged or cut short"
        return Enc2DecError(cause, "Repair the line, or save the file again.", file.name, line)
    if b"\0" in file.data[:_SAMPLE]:
        return _binary(file, line)
    cause = f"this is not {used.upper()} text"
    line_start = file.data.rfind(b"\n", 0, start) + 1
    if used == "utf-8" and is_evidently_utf8(file.data[:line_start]):
        # Another encoding would turn every accent before this point into nonsense.
        remedy = (
            "The text before it is, so repair this line. If the whole file is in another "
            "encoding, set the encoding option (--encoding NAME)."
        )
        return Enc2DecError(cause, remedy, file.name, line)
    nearby = max(line_start, file.data.rfind(b" ", 0, start) + 1, start - 40)
    sample = file.data if len(file.data) <= _SAMPLE else file.data[nearby : nearby + _SAMPLE]
    guesses = _guesses(sample)
    if guesses:  # they can be wrong, and only someone who reads the language can tell
        excerpt = _telling_word(sample, guesses) or file.data[nearby : nearby + 200].split(b"\n")[0]
        readings = (
            f"{g}, which gives {quoted(excerpt.decode(g, 'replace').rstrip())}" for g in guesses
        )
        cause += f"; it may be {', or '.join(readings)}"
    remedy = _set_encoding(guesses[0] if guesses else None)
    if "cp1252" not in (*guesses, used):  # the commonest case
        remedy += " Western European text is usually cp1252."
    return Enc2DecError(cause, remedy, file.name, line)


def _telling_word(sample: bytes, guesses: list[str]) -> bytes | None:
    """Latin code pages differ in a letter or two, so show a word where they do."""
    words = sample.split() if len(guesses) > 1 else []
    return next((w for w in words if len({w.decode(g, "replace") for g in guesses}) > 1), None)


def _binary(file: Upload, line: int) -> Enc2DecError:
    guess = next(iter(_guesses(file.data[:_SAMPLE])), None)
    if guess and guess.startswith(("utf-16", "utf-32")):
        cause = f"the file holds NUL bytes; it may be {guess} without a byte-order mark"
        return Enc2DecError(cause, _set_encoding(guess), file.name, line)
    cause = "this is a binary file, not text (it holds NUL bytes)"
    return Enc2DecError(cause, "Give a plain text file, which may be gzipped.", file.name, line)


def _set_encoding(guess: str | None) -> str:
    return f"Set the encoding option (--encoding {guess or 'NAME'}), or save the file as UTF-8."


def _guesses(sample: bytes) -> list[str]:
    """One encoding, or two if it is a close call, the likelier first."""
    from charset_normalizer import from_bytes

    if len(sample) == _SAMPLE and b"\0" not in sample:
        sample = sample.rpartition(b"\n")[0] or sample  # half a character would rule out its codec
    matches = from_bytes(sample)
    if (best := matches.best()) is None:
        return []
    name = codecs.lookup(best.encoding).name
    western = next((match for match in matches if "cp1252" in match.could_be_from_charset), None)
    if western is None or western.chaos > best.chaos + 0.05:
        return [name]
    if western is best:
        return ["cp1252"]
    # A few bytes fit almost anything, so the commonest leads unless another reads clearly better.
    return [name, "cp1252"] if best.coherence > western.coherence + 0.05 else ["cp1252", name]


def _line_at(data: bytes, position: int, encoding: str) -> int:
    wide = encoding.startswith(("utf-16", "utf-32"))
    before = data[:position].decode(encoding if wide else "latin-1", "replace")
    return before.count("\n" if b"\n" in data else "\r") + 1
