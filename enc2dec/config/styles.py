"""The choices that make one BPE differ from another, and the presets that match other tools."""

from typing import ClassVar, Literal

from enc2dec.config.base import Count, Settings

Style = Literal["default", "metaspace", "gpt2", "char-bpe", "subword-nmt"]
Normalise = Literal["none", "nfkc", "bert"]
Splitting = Literal["categories", "gpt2", "spaces", "punctuation"]
Marker = Literal["space", "prefix", "suffix"]
Alphabet = Literal["fallback", "characters", "bytes"]
Tie = Literal["smallest-ids", "greatest-strings", "shortest", "first-seen"]


class BpeRules(Settings):
    """Each rule is independent of the others. The defaults are lossless."""

    section: ClassVar[str] = "tokenizer"

    normalise: Normalise = "none"
    splitting: Splitting = "categories"
    marker: Marker = "space"
    """space: kept as it is. prefix: every word starts with ▁. suffix: it ends with </w>."""
    alphabet: Alphabet = "fallback"
    """What a character never seen becomes: its bytes, <unk>, or nothing new, as all is bytes."""
    alphabet_limit: Count | None = None
    tie: Tie = "smallest-ids"
    min_count: Count = 2
    max_token_length: Count | None = None


STYLES: dict[Style, BpeRules] = {
    "default": BpeRules(),
    "metaspace": BpeRules(splitting="spaces", marker="prefix", alphabet="characters", min_count=1),
    "gpt2": BpeRules(splitting="gpt2", alphabet="bytes", min_count=1),
    "char-bpe": BpeRules(
        normalise="bert",
        splitting="punctuation",
        marker="suffix",
        alphabet="characters",
        alphabet_limit=1000,
    ),
    "subword-nmt": BpeRules(
        splitting="spaces", marker="suffix", alphabet="characters", tie="greatest-strings"
    ),
}
