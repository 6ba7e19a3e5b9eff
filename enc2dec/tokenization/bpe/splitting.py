"""Where BPE may never merge: the borders between words."""

import regex

_WORD = regex.compile(
    r"""
      \ ?\p{L}[\p{L}\p{M}\u200c\u200d]*   # letters, with their marks and joiners
    | \ ?\p{N}[\p{N}\p{M}]*               # digits
    | \ ?[^\s\p{L}\p{N}\p{Cs}]+           # punctuation and symbols
    | \s+(?=\ \S)                         # white space, leaving one space for the next word
    | \s+
    | \p{Cs}                              # half a surrogate pair, which is no character
    """,
    regex.VERBOSE,
)


def split_words(text: str) -> list[str]:
    """Cut a text into words that add up to exactly that text. A space joins the word after it.

    >>> split_words("It's 25°  out")
    ['It', "'", 's', ' 25', '°', ' ', ' out']
    """
    return _WORD.findall(text)
