"""Which file of an archive is the corpus, or which two are its sides."""

import re
from itertools import pairwise

from enc2dec.corpus.containers.archive import Member
from enc2dec.corpus.options import Options, is_name
from enc2dec.corpus.question import PREVIEWED, Answer, Unclear, ask, name_option
from enc2dec.corpus.tables.labels import matches, meaning
from enc2dec.corpus.tables.languages import LANGUAGES
from enc2dec.errors import Enc2DecError, Note
from enc2dec.text import counted, quoted, visible

_LITTER = re.compile(r"(^|/)(__macosx/|\.[^./]|thumbs\.db$|desktop\.ini$)", re.IGNORECASE)
_PAPERS = re.compile(
    r"(^|/)_?(read_?me|licen[cs]e|copying|about|citation|changelog|notice|authors)([._-][^/]*)?$"
    r"|\.(md|pdf|html?|png|jpe?g|py|sh|bib|docx?|md5|sha\d*)$",
    re.IGNORECASE,
)
_HOLDS_PAIRS = {"tsv", "csv", "json", "jsonl", "parquet", "xlsx", "tmx", "xlf", "xliff"}
_ENDINGS = {"txt", "sgm", "xml", "gz", "bz2", "xz", "zst"}
_OPUS = re.compile(r"(.*)\.(\w+)-(\w+)\.(?:(\2|\3)|ids|xml|scores)")
_PEEKED = 200


def choose_members(
    members: list[Member], name: str, options: Options
) -> tuple[list[Member], list[Note]]:
    files = [member for member in members if member.size and not _LITTER.search(member.name)]
    if not files:
        raise Enc2DecError("the archive is empty", "Give one that holds a corpus.", name)
    if options.member is not None:
        whole = any(member.name == options.member for member in members)
        names = [options.member] if whole else options.member.split(",", 1)
        return [_named(files, wanted.strip(), name) for wanted in names], []
    data = [member for member in files if not _PAPERS.search(member.name)] or files
    chosen = data if len(data) == 1 else _sides(data, options)
    if not chosen:
        raise _ask(f"it is not clear which of its {len(data):,} files to read", data, name)
    if len(files) == 1:
        return chosen, []
    shown = [quoted(member.name) for member in chosen]
    message = f"Read {' as the source and '.join(shown)}{' as the target' * (len(shown) - 1)}"
    if left := len(files) - len(chosen):
        message += f", leaving out {counted(left, 'other file')} of the archive"
    return chosen, [Note(f"{message}. To choose, set {name_option('member')}.", "member", name)]


def _named(files: list[Member], wanted: str, name: str) -> Member:
    found = [member for member in files if member.name == wanted] or [
        member for member in files if f"/{member.name}".lower().endswith(f"/{wanted}".lower())
    ]
    if len(found) != 1:
        cause = f"{'more than one' if found else 'no'} file in it is named {quoted(wanted)}"
        raise _ask(cause, files, name)
    return found[0]


def _sides(files: list[Member], options: Options) -> list[Member]:
    """Two files whose names differ only in language or role, source first. Else none."""
    sided = [member for member in files if _side(member)]
    src, trg = (str(choice) if is_name(choice) else "" for choice in (options.src, options.trg))
    if any(name and not any(matches(_side(m), name) for m in sided) for name in (src, trg)):
        return []
    if src and trg:
        sided = [m for m in sided if matches(_side(m), src) or matches(_side(m), trg)]
    elif len({_stem(member) for member in files}) > 1:  # OPUS adds NAME.ids or NAME.xml
        return []
    if len(sided) != 2 or all(b"\t" in member.peek().partition(b"\n")[0] for member in sided):
        return []
    one, other = sided
    if _stem(one) != _stem(other) or matches(_side(one), _side(other)):
        return []
    return sorted(sided, key=lambda member: _rank(member, src, trg))


def _rank(member: Member, src: str, trg: str) -> tuple[bool, ...]:
    """The source is the one asked for, else the one so called, else the first in "de-en"."""
    side, meanings = _side(member), [meaning(word) for word in _words(member)]
    direction = next((a for a, b in pairwise(meanings[:-1]) if {a, b} <= LANGUAGES.keys()), None)
    opus = _OPUS.fullmatch(member.name)
    first = opus[2] == side if opus else meaning(side) == direction
    clues = matches(side, src), not matches(side, trg), "source" in meanings, first
    return tuple(not clue for clue in clues)


def _words(member: Member) -> list[str]:
    words = re.split(r"[._-]", member.name.rpartition("/")[2].lower())
    return [word for word in words if word not in _ENDINGS] or [""]


def _side(member: Member) -> str:
    """The last word of "train.de" or "source.txt", if that is a language or a role."""
    if opus := _OPUS.fullmatch(member.name):  # "News.en-kab.kab", in any language
        return opus[4] or ""
    words = _words(member)
    labels = [word for word in words if meaning(word)]
    if _HOLDS_PAIRS.intersection(words) or words[-1] in ("ids", "scores") or not labels:
        return ""
    # "en-de.xml" names both languages, so it is neither side.
    return "" if re.search(r"\b[a-z]{2,3}-[a-z]{2,3}\.xml$", member.name) else labels[-1]


def _stem(member: Member) -> tuple[str, ...]:
    if opus := _OPUS.fullmatch(member.name):  # en-de.de and en-fr.fr are not aligned
        return opus[1].rpartition("/")[2], opus[2], opus[3]
    return tuple(w for w in _words(member) if not meaning(w) and w not in ("ids", "scores"))


def _ask(cause: str, files: list[Member], name: str) -> Unclear:
    answers = [
        Answer(member.name, visible(member.name), _preview(member) if index < _PEEKED else ())
        for index, member in enumerate(files)
    ]
    lead = f"Set {name_option('member')} to one of these, or to two as SOURCE,TARGET"
    return ask(cause, "member", answers, name, lead=lead)


def _preview(member: Member) -> tuple[str, ...]:
    head = member.peek()
    lines = head.decode("utf-8-sig", "replace").splitlines()
    return () if b"\0" in head else tuple(filter(str.strip, lines))[:PREVIEWED]
