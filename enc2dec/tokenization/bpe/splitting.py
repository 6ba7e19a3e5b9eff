"""Text to words. BPE never merges across the border between two."""

import unicodedata

import regex

from enc2dec.config.styles import BpeRules, Normalise, Splitting

PREFIX = "▁"
PUNCTUATION = r"\p{P}!-/:-@\[-`{-~"

_CATEGORIES = (
    " ?\\p{L}[\\p{L}\\p{M}\u200c\u200d]*"  # letters, with their marks and joiners
    r"| ?\p{N}[\p{N}\p{M}]*"  # digits
    r"| ?[^\s\p{L}\p{N}]+"  # punctuation and symbols
    r"|\s+(?= \S)"  # white space, leaving one space for the next word
    r"|\s+"
)

# Each cuts a text into words that add up to exactly that text. A space joins the word after it.
PATTERNS: dict[Splitting, regex.Pattern[str]] = {
    "categories": regex.compile(_CATEGORIES),
    "gpt2": regex.compile(
        r"'(?:[stmd]|re|ve|ll)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
    ),
    "spaces": regex.compile(r" [^ ]*|[^ ]+"),
    "punctuation": regex.compile(rf" ?[{PUNCTUATION}]| ?[^\s{PUNCTUATION}]+|\s"),
}

_DELETED = regex.compile(r"[\p{Cc}\p{Cf}\p{Co}\ufffd](?<![\t\n\r])")
_OTHER_SPACE = regex.compile(r"[^\S ]")
_IDEOGRAPH = regex.compile(
    "[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002a6df\U0002a700-\U0002b81f"
    "\U0002b920-\U0002ceaf\U0002f800-\U0002fa1f]"
)


def normalise(text: str, rule: Normalise) -> str:
    r"""
    >>> normalise("m² …", "nfkc"), normalise("a\u200cb\t猫", "bert")
    ('m2 ...', 'ab  猫 ')
    """
    if rule == "bert" and not (text.isascii() and text.isprintable()):
        return _IDEOGRAPH.sub(r" \g<0> ", _OTHER_SPACE.sub(" ", _DELETED.sub("", text)))
    return unicodedata.normalize("NFKC", text) if rule == "nfkc" else text


def mark_start(text: str, rules: BpeRules) -> str:
    """With a ▁ prefix, the first word looks like any other, and a ▁ in the text is a space."""
    if rules.marker != "prefix" or not text:
        return text
    return " " + text.replace(PREFIX, " ").removeprefix(" ")


def split_words(text: str, rules: BpeRules) -> list[str]:
    """
    >>> split_words("It's 25°  out", BpeRules())
    ['It', "'", 's', ' 25', '°', ' ', ' out']
    >>> split_words("It's 25°  out", BpeRules(splitting="spaces", marker="suffix"))
    ["It's", '25°', 'out']
    """
    words: list[str] = PATTERNS[rules.splitting].findall(
        mark_start(normalise(text, rules.normalise), rules)
    )
    if rules.marker == "suffix":  # </w> will say where a word ends, so spaces are not needed
        return [bare for word in words if (bare := word.lstrip(" "))]
    return words
