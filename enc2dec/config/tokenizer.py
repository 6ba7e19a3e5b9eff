"""The [tokenizer] settings: how text becomes ids."""

from typing import ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from enc2dec.config.base import Count, DeviceName, PathText, Settings
from enc2dec.config.kinds import KINDS, Kind
from enc2dec.config.styles import (
    STYLES,
    Alphabet,
    BpeRules,
    Marker,
    Normalise,
    Splitting,
    Style,
    Tie,
)

DEFAULT_BPE_SIZE = 2000
SUBWORD_KINDS = tuple(kind for kind, row in KINDS.items() if row.subwords)
_ONLY_FOR = {
    key: tuple(kind for kind in KINDS if key in KINDS[kind].settings)
    for row in KINDS.values()
    for key in row.settings
}


class TokenizerSettings(Settings):
    """How text becomes ids."""

    section: ClassVar[str] = "tokenizer"

    kind: Kind = Field(default="bpe", description="What a token is.")
    style: Style = Field(default="default", description="A preset for the rules of BPE.")
    normalise: Normalise | None = Field(default=None, description="BPE: how text is rewritten.")
    splitting: Splitting | None = Field(default=None, description="BPE: where words part.")
    marker: Marker | None = Field(default=None, description="BPE: how a word's edge is spelled.")
    alphabet: Alphabet | None = Field(default=None, description="BPE: what merging starts from.")
    tie: Tie | None = Field(default=None, description="BPE: which of two equal counts wins.")
    max_token_length: Count | None = Field(
        default=None, description="The most characters in a token, for bpe and sentencepiece."
    )
    model_type: Literal["bpe", "unigram"] | None = Field(
        default=None, description="SentencePiece's algorithm. If not given: unigram."
    )
    vocab_size: Count | None = Field(
        default=None,
        description="The most tokens, special ones included. If not given: 2,000 for subwords, "
        "otherwise no limit.",
    )
    min_count: Count | None = Field(
        default=None,
        description="How often a token must be seen. If not given: the style's, otherwise 1.",
    )
    lowercase: bool = Field(default=False, description="Lower-case the text (word only).")
    order: Literal["frequency", "first-seen"] = Field(
        default="frequency", description="How words or characters are numbered."
    )
    mask: bool = Field(default=False, description="Add a <mask> token, with id 4.")
    shared: bool = Field(default=False, description="Use one vocabulary for both sides.")
    src_file: PathText | None = Field(
        default=None, description="A saved source tokenizer, used instead of training one."
    )
    trg_file: PathText | None = Field(
        default=None, description="A saved target tokenizer, used instead of training one."
    )
    device: DeviceName = Field(
        default="cpu",
        description="Where words are counted and BPE is trained and applied: cpu, cuda, cuda:N, "
        "mps or auto. The result is the same.",
    )

    @field_validator("device", mode="before")
    @classmethod
    def _by_name(cls, device: object) -> object:
        return str(device) if type(device).__module__ == "torch" else device

    @model_validator(mode="after")
    def _fits_the_kind(self) -> Self:
        if self.lowercase and self.kind != "word":
            cause = f"a {self.kind} tokenizer keeps text as it is, so it cannot lower-case"
            raise self.refuse("lowercase", cause, 'Use kind "word", or turn lowercase off.')
        if self.order != "frequency" and self.kind in SUBWORD_KINDS:
            cause = f"a {self.kind} tokenizer numbers its tokens as it learns them"
            raise self.refuse("order", cause, 'Use kind "word" or "char", or remove the order.')
        for key, kinds in _ONLY_FOR.items():
            if getattr(self, key) not in (None, "default") and self.kind not in kinds:
                cause = f"{key} has no meaning for a {self.kind} tokenizer"
                raise self.refuse(key, cause, f"Remove it, or use kind {' or '.join(kinds)}.")
        if self.shared and (self.src_file or self.trg_file):
            cause = "a shared vocabulary is trained, but a saved tokenizer is named"
            raise self.refuse("shared", cause, "Turn shared off; name one file for both sides.")
        return self

    @property
    def size_limit(self) -> int | None:
        return self.vocab_size or (DEFAULT_BPE_SIZE if self.kind in SUBWORD_KINDS else None)

    @property
    def count_floor(self) -> int:
        return self.min_count or (STYLES[self.style].min_count if self.kind == "bpe" else 1)

    @property
    def rules(self) -> BpeRules:
        """The style's rules, with any that were set one by one in their place."""
        given = self.model_dump(include=set(BpeRules.model_fields), exclude_none=True)
        rules = STYLES[self.style].replace(**given)
        # Only an alphabet with <unk> can leave characters out.
        return rules if rules.alphabet == "characters" else rules.replace(alphabet_limit=None)
