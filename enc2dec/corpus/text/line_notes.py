"""The notes that list lines from all over a file. They are worded here, so that they can merge."""

from collections.abc import Callable, Sequence

from enc2dec.errors import Note, name_lines
from enc2dec.ragged import Ints
from enc2dec.text import counted

MOST_QUOTED = 1_000_000
"""Every line may be quoted, so those notes remember only this many. Their messages count all."""

# From a code to its sentence, given the file's name, how many lines, and "lines 4, 9".
WORDING: dict[str, Callable[[str, int, str], str]] = {
    "stray-cr": lambda name, _, lines: (
        f"In {name}, a carriage return (CR) was kept as part of the text on {lines}."
    ),
    "stray-nul": lambda name, _, lines: (
        f"In {name}, a NUL character was kept as part of the text on {lines}."
    ),
    "stray-tab": lambda _, __, lines: f"A TAB was kept as part of the text on {lines}.",
    "unquoted": lambda _, __, lines: (
        f"Cells quoted as a spreadsheet does it were unquoted ({lines}). "
        "To keep the quotes, turn the quoting option off (--no-quoting)."
    ),
    "quotes-kept": lambda _, __, lines: (
        f"Quotation marks that open a cell were kept as text ({lines}): the file is not quoted as "
        "a spreadsheet does it. To remove them, turn the quoting option on (--quoting)."
    ),
    "blank-rows": lambda _, count, lines: f"Skipped {counted(count, 'blank row')} ({lines}).",
    "repeated-header": lambda _, __, lines: (
        f"The header appears again on {lines}, and was read as a pair."
    ),
    "tag-lines": lambda _, count, lines: (
        f"Skipped {counted(count, 'line')} of tags such as <url> ({lines}). "
        "To keep them, set the file_format option (--file-format text)."
    ),
    "empty-side": lambda _, count, lines: (
        f"{counted(count, 'pair')} with an empty side will be left out of batches ({lines})."
    ),
}


def note_lines(
    code: str, name: str, lines: Sequence[int] | Ints, most: int | None = None
) -> list[Note]:
    """One note, which remembers at `most` so many lines, or none if there are no lines.

    >>> note_lines("blank-rows", "a.tsv", [4, 9]), note_lines("blank-rows", "a.tsv", [])
    (['Skipped 2 blank rows (lines 4, 9).'], [])
    """
    if not len(lines):
        return []
    kept = lines[:MOST_QUOTED] if code in ("unquoted", "quotes-kept") else lines[:most]
    return [Note(WORDING[code](name, len(lines), name_lines(lines)), code, name, kept)]
