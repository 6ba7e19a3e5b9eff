"""From bytes to text. An encoding is marked, named, UTF-8, declared or, with a note, guessed."""

import codecs
import re
from contextlib import suppress

from enc2dec.corpus.question import PREVIEWED, Answer, ask, name_option
from enc2dec.corpus.text.guessing import guess_encodings, telling_words
from enc2dec.corpus.upload import Upload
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
# No editor saves in these, and they can spell half a character, which cannot be written out again.
_ESCAPES = ("idna", "punycode", "raw-unicode-escape", "unicode-escape", "utf-7")
_DECLARED = re.compile(rb"""\s*<\?xml[^>]{0,99}encoding\s*=\s*["']((?!utf|ucs)[\w.-]+)""", re.I)
_CONTROL = re.compile("[\0-\x08\x0e-\x1a\x1c-\x1f]")
_SAMPLE = 2**16
_OPTION = name_option("encoding")
_TO_CHOOSE = f"To choose, set {_OPTION}."


def decode(file: Upload, encoding: str | None) -> tuple[str, list[Note]]:
    r"""The text of a file, less its byte-order mark.

    >>> text, notes = decode(Upload("a.txt", b"caf\xe9"), None)
    >>> text, notes[0].code
    ('café', 'encoding')
    """
    text, _, notes = decode_and_tell(file, encoding)
    return text, notes


def decode_and_tell(file: Upload, encoding: str | None) -> tuple[str, str, list[Note]]:
    """Also the encoding that was used."""
    asked, marked = None if encoding is None else _codec_name(encoding), marked_as(file.data)
    wide = None if marked or asked else _unmarked_wide(file.data)
    used, message = marked or asked or wide or "utf-8", ""
    if used == "utf-8" and not asked and _is_jis(file.data):
        used, message = "iso2022_jp", f"{file.name} was read as iso2022_jp. {_TO_CHOOSE}"
    try:
        text = file.data.decode(used)
    except UnicodeError as error:
        start = getattr(error, "start", 0)
        if marked or asked or wide:
            raise _undecodable(file, used, start, bool(marked)) from None
        used, message = _legacy(file, start)
        try:
            text = file.data.decode(used)
        except UnicodeError as later:
            raise _undecodable(file, used, getattr(later, "start", 0), False) from None
    head = text[:_SAMPLE]
    # Crawled text has the odd NUL or control character, but not this many.
    if head.count("\0") > 2 + len(head) // 100 or len(_CONTROL.findall(head)) > 4 + len(head) // 2:
        raise _binary(file)

    if wide:
        message = f"{file.name} has no byte-order mark, and was read as {used}. {_TO_CHOOSE}"
    elif marked and asked and asked[:6].rstrip("-") not in marked:
        message = f"{file.name} was read as {marked}, not {asked}: its byte-order mark says so."
    elif asked and not used.startswith("utf") and is_evidently_utf8(file.data):
        message = f"{file.name} was read as {used}, as asked, but it looks like UTF-8."
    notes = [Note(message, "encoding", file.name)] if message else []
    return text.removeprefix("\ufeff"), used, notes


def marked_as(head: bytes) -> str | None:
    return next((name for mark, name in _MARKS.items() if head.startswith(mark)), None)


def wide_encoding(head: bytes, encoding: str | None) -> str | None:
    """UTF-16 or UTF-32, if `decode` would take it. Their lines cannot be found in the bytes."""
    used = marked_as(head) or (_codec_name(encoding) if encoding else _unmarked_wide(head)) or ""
    if not used.startswith(("utf-16", "utf-32")):
        return None
    return used if used.endswith("e") else f"{used}-le"


def is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def is_evidently_utf8(data: bytes) -> bool:
    """Text beyond ASCII is almost never valid UTF-8 by accident."""
    return not data.isascii() and b"\0" not in data and is_utf8(data)


def _is_jis(data: bytes) -> bool:
    """ISO-2022-JP is all ASCII, and so valid UTF-8. Escape sequences switch it to Japanese."""
    return (
        b"\x1b$B" in data[:_SAMPLE]
        and data.isascii()
        and "\ufffd" not in data.decode("iso2022_jp", "replace")
    )


def _codec_name(encoding: str) -> str:
    with suppress(LookupError, TypeError, ValueError):
        "a".encode(encoding)  # lookup alone would accept codecs such as base64
        if (name := codecs.lookup(encoding).name) not in _ESCAPES:
            return name
    cause = f"{quoted(encoding)} is not a known text encoding"
    raise Enc2DecError(cause, "Use a name such as utf-8, cp1252 or shift_jis.")


def _unmarked_wide(data: bytes) -> str | None:
    """In any script, UTF-16 and UTF-32 spell spaces and line ends with NUL bytes.

    >>> _unmarked_wide("日本 語".encode("utf-16-be")), _unmarked_wide(b"a b")
    ('utf-16-be', None)
    """
    head = data[:_SAMPLE]
    if b"\0" not in head:
        return None
    texts = {name: head.decode(name, "replace") for name in _MARKS.values() if name != "utf-8"}
    gaps = {
        name: len(re.findall("[\t\n\r ]", text))
        for name, text in texts.items()
        if len(_CONTROL.findall(text)) + text[:-1].count("\ufffd") <= (len(text) + 80) // 100
    }
    if not any(gaps.values()):
        return None
    best = max(gaps, key=lambda name: gaps[name])
    # An odd NUL in other text may stand beside one space, but not beside most of them.
    most = 2 * gaps[best] > len(re.findall(rb"[\t\n\r ]", head))
    return best if most or head.count(0) > 2 + len(head) // 100 else None


def _legacy(file: Upload, start: int) -> tuple[str, str]:
    """The encoding of a file that stops being UTF-8 at `start`, and a note that says so."""
    head, line = file.data[:_SAMPLE].decode("latin-1"), _line_at(file.data, start, "utf-8")
    if len(_CONTROL.findall(head)) > 1 + len(head) // 100:
        raise _binary(file)
    if _is_mostly_utf8(file.data):
        # Another encoding would turn every other accent into nonsense.
        remedy = f"The rest is, so repair this line. If it is not, set {_OPTION}."
        raise Enc2DecError("this is not UTF-8 text", remedy, file.name, line)
    if declared := _DECLARED.match(file.data):
        name = _codec_name(declared[1].decode())
        name = "cp1252" if name in ("iso8859-1", "ascii") else name  # as browsers take them
        return name, f"{file.name} was read as {name}, as it declares. {_TO_CHOOSE}"
    guesses = guess_encodings(file.data)
    if not guesses:
        raise _undecodable(file, "utf-8", start, False)
    # Code pages differ in a letter or two, so show first the words where they do.
    words = list(dict.fromkeys(telling_words(file.data)))
    words.sort(key=lambda word: -len({word.decode(name, "replace") for name in guesses}))
    answers = [
        Answer(name, name, tuple(word.decode(name, "replace") for word in words[:PREVIEWED]))
        for name in guesses
    ]
    if len(answers) > 1:  # only someone who reads the language can tell
        cause = "this is not UTF-8 text, and more than one encoding fits it"
        raise ask(cause, "encoding", answers, file.name, line)
    shown = quoted(", ".join(answers[0].preview))
    message = f"{file.name} is not UTF-8. It was read as {guesses[0]}, a guess that gives {shown}."
    return guesses[0], f"{message} {_TO_CHOOSE}"


def _is_mostly_utf8(data: bytes) -> bool:
    """Two-byte encodings form valid UTF-8 by chance, but in far fewer than half of their words."""
    words = telling_words(data)
    return 2 * sum(map(is_evidently_utf8, words)) >= len(words)


def _undecodable(file: Upload, used: str, start: int, marked: bool) -> Enc2DecError:
    return undecodable(file.name, used, _line_at(file.data, start, used), marked)


def undecodable(name: str, used: str, line: int, marked: bool) -> Enc2DecError:
    if marked:
        cause = f"the file is marked as {used.upper()}, but this line is damaged or cut short"
        return Enc2DecError(cause, "Repair the line, or save the file again.", name, line)
    remedy = f"Repair the line, set {_OPTION}, or save the file as UTF-8."
    return Enc2DecError(f"this is not {used.upper()} text", remedy, name, line)


def _binary(file: Upload) -> Enc2DecError:
    cause = "this is a binary file, not text (it holds NUL or other control bytes)"
    remedy = f"Check that it is the right file. If it is text, set {_OPTION}."
    return Enc2DecError(cause, remedy, file.name)


def _line_at(data: bytes, position: int, encoding: str) -> int:
    wide = encoding.startswith(("utf-16", "utf-32"))
    before = data[:position].decode(encoding if wide else "latin-1", "replace")
    return before.count("\n" if b"\n" in data else "\r") + 1
