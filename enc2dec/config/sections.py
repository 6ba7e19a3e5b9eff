"""Every setting, with its default and its meaning. Command-line options are made from these."""

import re
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from enc2dec.config.base import Count, PathText, Seed, Settings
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
from enc2dec.text import quoted

Kind = Literal["bpe", "word", "char", "sentencepiece"]
Overflow = Literal["cut", "cut-keep-end", "drop"]
Order = Literal["file", "shuffle", "sorted", "bucket"]

DEFAULT_BPE_SIZE = 2000
DEFAULT_ROWS = 64
SUBWORD_KINDS = ("bpe", "sentencepiece")
_ONLY_FOR = {
    **dict.fromkeys(("style", "normalise", "splitting", "marker", "alphabet", "tie"), ("bpe",)),
    "max_token_length": SUBWORD_KINDS,
    "min_count": ("bpe", "word", "char"),
    "model_type": ("sentencepiece",),
}


class CorpusSettings(Settings):
    """Where the pairs come from. With no paths and no dataset, it is the built-in sample."""

    section: ClassVar[str] = "corpus"

    paths: tuple[PathText, ...] = Field(default=(), description="One TSV or two aligned files.")
    dataset: Literal["multi30k", "ntrex"] | None = Field(
        default=None, description="A public corpus to download once and keep."
    )
    split: str | None = Field(default=None, description="The dataset's part: train, val or test.")
    src: str | int | None = Field(
        default=None, description="The source: a column's name or number, or a language code."
    )
    trg: str | int | None = Field(default=None, description="The target, named like the source.")
    encoding: str | None = Field(default=None, description="The text encoding, if not Unicode.")
    header: bool | None = Field(
        default=None, description="Whether a TSV starts with column names. Guessed if not given."
    )

    @field_validator("paths", mode="before")
    @classmethod
    def _one_path_is_a_list(cls, value: object) -> object:
        return value if isinstance(value, list | tuple) else [value]

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if len(self.paths) > 2:
            cause = f"a corpus cannot be {len(self.paths)} files"
            raise self.refuse("paths", cause, "Give one TSV or two aligned text files.")
        if self.paths and self.dataset:
            raise self.refuse("dataset", "both files and a dataset are named", "Keep only one.")
        if not (self.paths or self.dataset):
            for key, value in self.reading.items():
                if value is not None:
                    cause = f"{key} is set, but the built-in sample has no such option"
                    raise self.refuse(key, cause, "Name a corpus, or remove it.")
        if self.split and not self.dataset:
            raise self.refuse("split", "only a dataset has splits", "Name one, or remove split.")
        return self

    @property
    def reading(self) -> dict[str, Any]:
        """The options that `read_corpus` takes."""
        return self.model_dump(include={"src", "trg", "encoding", "header"})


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


class BatchSettings(Settings):
    """How ids become batches. A limit is a tensor width, so it counts <start> or <end>."""

    section: ClassVar[str] = "batching"

    batch_size: Count | None = Field(
        default=None, description="The most rows in a batch. 64 if there is no max_tokens either."
    )
    max_tokens: Count | None = Field(
        default=None, description="The most rows times the wider padded side."
    )
    src_max: Count | None = Field(default=None, description="The widest source tensor.")
    trg_max: Count | None = Field(
        default=None, description="The widest target tensor, counting <start> or <end>."
    )
    overflow: Overflow = Field(default="cut", description="What happens to a pair over a limit.")
    order: Order = Field(default="shuffle", description="Which pairs share a batch.")
    seed: Seed = Field(default=0, description="Fixes every random choice.")
    device: str = Field(default="cpu", description="Where the loader puts tensors: cpu, cuda, mps.")
    document_tokens: Count | None = Field(
        default=None, description="Join neighbouring pairs into documents of up to this width."
    )

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if not re.fullmatch(r"cpu|auto|mps(:0)?|cuda(:\d{1,2})?", self.device):
            remedy = "It should be cpu, cuda, cuda:N, mps or auto."
            raise self.refuse("device", f"device cannot be {quoted(self.device)}", remedy)
        if self.trg_max == 1 and self.overflow == "drop":
            cause = "trg_max 1 would drop every pair, since <end> alone fills it"
            raise self.refuse("trg_max", cause, "It should be at least 2.")
        return self

    @property
    def row_limit(self) -> int | None:
        return self.batch_size or (None if self.max_tokens else DEFAULT_ROWS)


class ModelSettings(Settings):
    """The model whose memory is estimated. The defaults are Transformer-base."""

    section: ClassVar[str] = "model"

    arch: Literal["transformer"] = Field(default="transformer", description="The architecture.")
    d_model: Count = Field(default=512, description="The width of every token's vector.")
    heads: Count = Field(default=8, description="Attention heads in a layer.")
    encoder_layers: Count = Field(default=6, description="Layers in the encoder.")
    decoder_layers: Count = Field(default=6, description="Layers in the decoder.")
    d_ff: Count = Field(default=2048, description="The width inside a feed-forward block.")
    dropout: float = Field(default=0.1, ge=0, lt=1, description="The dropout probability.")

    @model_validator(mode="after")
    def _heads_divide_the_width(self) -> Self:
        if self.d_model % self.heads:
            cause = f"{self.heads} heads cannot share a d_model of {self.d_model} equally"
            raise self.refuse("heads", cause, "Make d_model a multiple of heads.")
        return self
