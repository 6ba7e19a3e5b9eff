"""What a round trip did to a text, marked word by word and cut down to where it happened."""

from difflib import SequenceMatcher

import regex

from enc2dec.text import visible

# Letter by letter, "unhappy" and "<unk>" would seem to share their "un".
_UNIT = regex.compile(r"<unk>|[^\W\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+|.", regex.DOTALL)
MAX_CHARACTERS = 240
LEAD = 60


def marked_changes(text: str, decoded: str) -> list[tuple[str, str]]:
    """Both texts as one, in ("same" | "lost" | "added", text) runs.

    >>> marked_changes("an  unhappy owl", "an <unk> owl")
    [('same', 'an '), ('lost', '␣unhappy'), ('added', '<unk>'), ('same', ' owl')]
    """
    differences = (at for at, (a, b) in enumerate(zip(text, decoded, strict=False)) if a != b)
    start = max(0, next(differences, min(len(text), len(decoded))) - LEAD)
    part = slice(start, start + 2 * MAX_CHARACTERS)
    return [("same", "…")] * (start > 0) + _runs(text[part], decoded[part], MAX_CHARACTERS)


def all_changes(text: str, decoded: str) -> list[tuple[str, str]]:
    """The same, with nothing cut.

    >>> all_changes("Parking is", "<unk> is")
    [('lost', 'Parking'), ('added', '<unk>'), ('same', ' is')]
    """
    return _runs(text, decoded, len(text) + len(decoded), rough=True)


def _runs(text: str, decoded: str, room: int, rough: bool = False) -> list[tuple[str, str]]:
    """If `rough`, a long text's commonest words anchor nothing, which saves seconds."""
    old, new, runs = _UNIT.findall(text), _UNIT.findall(decoded), []
    for tag, a, b, c, d in SequenceMatcher(None, old, new, autojunk=rough).get_opcodes():
        lost, added = "".join(old[a:b]), "".join(new[c:d])
        if tag == "equal":
            runs.append(("same", visible(lost[:room])))
        else:
            runs += [("lost", visible(lost[:room], "␣")), ("added", visible(added[:room], "␣"))]
        room -= max(len(lost), len(added))
        if room < 0 or (room == 0 and (b < len(old) or d < len(new))):
            runs.append(("same", "…"))
            break
    return [run for run in runs if run[1]]
