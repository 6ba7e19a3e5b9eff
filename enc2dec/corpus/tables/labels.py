"""What a column heading means, and how sure one can be that a cell is a heading at all."""

import re
from collections.abc import Sequence

from enc2dec.corpus.tables.languages import LANGUAGES

ID_HEADINGS = {"", "#", "id", "idx", "index", "no", "no.", "nr", "row", "line", "score"}

_ROLES = {
    "source": "source src input inputs original question prompt article quelle origen "
    "quelltext ausgangstext msgid 原文",
    "target": "target trg tgt targets output outputs translation translated answer response "
    "summary ref reference completion cible ziel destino traduction traducción übersetzung "
    "zieltext msgstr 译文 訳文",
}
_PLAIN_ROLES = {"source", "src", "target", "trg", "tgt"}
_MEANINGS = {
    spelling: key
    for key, spellings in (LANGUAGES | _ROLES).items()
    for spelling in (key, *spellings.split())
}
_FILLERS = {"text", "texts", "sentence", "sentences", "sent", "word", "words", "phrase", "string"}
_FILLERS |= {"segment", "segments", "seg", "term", "txt", "texte", "texto"}
_GENERIC = _FILLERS | {"col", "column", "label", "lang", "language"}

# Language codes that are everyday words too: "it<TAB>es" is a sound English-German pair.
_WORDS = re.compile(
    "af|am|ben|ca|cat|da|dan|el|es|est|et|eu|fa|fi|fin|ga|ha|he|hi|hun|id|is|it|ja|ka|la|lat|lit|"
    "mal|mar|ml|ms|my|ne|no|nor|pa|pan|por|ron|si|so|som|ta|tam|te|tel|ur|vi|vie|yo|zu"
)
_TAG = re.compile(
    r"([a-z]{2,3})([-_]([a-z]{2}|latn|cyrl|arab|deva|han[st]|jpan|hang|ethi|thai|\d{2,3})){1,2}"
)
_GAPS = re.compile(r"[\s_/.-]+")


def meaning(cell: str) -> str | None:
    """A language code, "source", "target" or None.

    >>> [meaning(cell) for cell in ("French", "fra_Latn", "text_fr", "Source text", "French!")]
    ['fr', 'fr', 'fr', 'source', None]
    """
    return _MEANINGS.get(_keyword(cell))


def meanings(cell: str) -> set[str]:
    """A heading may give both a role and a language.

    >>> sorted(meanings("src_fr")), meanings("src_url")
    (['fr', 'source'], set())
    """
    words = _words(cell) if plain_role(cell) and meaning(cell) else ()
    return set(filter(None, map(meaning, (cell, *words))))


def plain_role(cell: str) -> str | None:
    """Whose a column is, though it need not be that side's text.

    >>> plain_role("tgt_tokens"), plain_role("answer")
    ('target', None)
    """
    roles = {_MEANINGS[word] for word in _words(cell) if word in _PLAIN_ROLES}
    return roles.pop() if len(roles) == 1 else None


def matches(heading: str, name: str) -> bool:
    """Whether a name asks for the column with this heading.

    >>> matches("Deutsch", "de"), matches("pt-BR", "pt"), matches("pt-BR", "pt-PT")
    (True, True, False)
    """
    heading, name = (text.strip().casefold().replace("_", "-") for text in (heading, name))
    if heading == name:
        return bool(name)
    if _TAG.fullmatch(heading) and heading.startswith(f"{name}-"):  # of any language, known or not
        return True
    if _TAG.fullmatch(heading) and _TAG.fullmatch(name):
        return False
    return bool(meaning(name)) and meanings(name) <= meanings(heading)


def is_sure_label(cell: str) -> bool:
    return meaning(cell) is not None and not _WORDS.fullmatch(_keyword(cell))


def may_be_label(cell: str) -> bool:
    """Worth a note, though not enough to drop a row.

    >>> may_be_label("Sentence 1"), may_be_label("fr"), may_be_label("it")
    (True, True, False)
    """
    return is_sure_label(cell) or cell.casefold().strip(" _0123456789") in _GENERIC


def are_codes(cells: Sequence[str]) -> bool:
    """Whether all could be names, which settles it only if sentences stand below them.

    >>> are_codes(["en", "pcm"]), are_codes(["sentence1", "sentence2"]), are_codes(["sun", "sol"])
    (True, True, False)
    """
    names = [cell.strip().casefold() for cell in cells]
    if names == [str(number) for number in range(len(names))]:  # as pandas heads unnamed columns
        return True
    if {"source", "target"} <= {plain_role(name) for name in names if name.isidentifier()}:
        return True
    coded = all(may_be_label(name) or re.fullmatch("[a-z]{2,3}", name) for name in names)
    known = any(map(may_be_label, names)) or all(map(meaning, names))  # not "no" and "non"
    return coded and known and len(set(names)) == len(names)


def are_labels(cells: Sequence[str]) -> bool:
    """Whether two cells name different things. The halves of a pair would mean the same.

    >>> are_labels(["en", "es"]), are_labels(["it", "es"]), are_labels(["French", "français"])
    (True, False, False)
    """
    labels = [cell.strip() for cell in cells if meaning(cell)]
    distinct = {c.casefold() if _TAG.fullmatch(c.casefold()) else meaning(c) for c in labels}
    return len(distinct) >= 2 and any(map(is_sure_label, labels))


def _keyword(cell: str) -> str:
    """The one word of a heading that carries its meaning, or "" if there are more."""
    words = _words(cell)
    roles = [word for word in words if word in _PLAIN_ROLES]
    rest = "-".join(word for word in words if word not in roles)
    tag = _TAG.fullmatch(rest) if " " not in cell.strip() else None  # "it is" is no tag
    rest = tag[1] if tag else rest
    if len(roles) == 1 and (len(words) == 1 or _MEANINGS.get(rest) in LANGUAGES):
        return roles[0]
    return "" if roles else rest


def _words(cell: str) -> list[str]:
    cell = cell.strip()
    if len(cell) > 40:
        return []
    cell = re.sub(r"(?<=[a-z]{3})(?=[A-Z][a-z]{3})", " ", cell).casefold()  # "sourceString"
    cell = re.sub(r"\s*\([^()]*\)$", "", cell)  # "English (US)"
    return [word for word in _GAPS.split(cell) if word not in _FILLERS]
