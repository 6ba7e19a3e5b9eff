"""What a guest may ask of a server that others share, and the refusals beyond that."""

from dataclasses import dataclass

from enc2dec.batching.plan import EpochPlan
from enc2dec.config import Config
from enc2dec.corpus import Corpus, limits
from enc2dec.errors import Enc2DecError

MIB = 2**20
AT_HOME = "run enc2dec app on your own computer, where this cap does not apply"


@dataclass(frozen=True)
class Caps:
    # What is brought
    upload_bytes: int = 8 * MIB
    unpacked_bytes: int = 16 * MIB
    pasted_characters: int = 200_000
    typed_characters: int = 2_000
    pairs: int = 50_000
    corpus_characters: int = 5_000_000
    line_characters: int = 5_000
    batch_cells: int = 1_000_000
    # One job
    job_seconds: int = 120
    job_bytes: int = 1024 * MIB
    measured_bytes: int = 400 * MIB
    # One visitor
    visitor_slots: int = 1
    visitor_bytes: int = 192 * MIB
    # All visitors together
    slots: int = 2
    held_bytes: int = 512 * MIB
    brought_bytes: int = 384 * MIB
    """With this much held, nothing more can be brought. The rest is for the lesson to go on."""
    uploaded_bytes: int = 128 * MIB
    cache_bytes: int = 128 * MIB
    settings: tuple[tuple[str, str, int], ...] = (
        ("tokenizer", "vocab_size", 64_000),
        ("tokenizer", "max_token_length", 512),
        ("batching", "batch_size", 4_096),
        ("batching", "max_tokens", 1_000_000),
        ("batching", "document_tokens", 16_384),
        ("model", "d_model", 16_384),
        ("model", "d_ff", 65_536),
        ("model", "encoder_layers", 48),
        ("model", "decoder_layers", 48),
        ("blocks", "block_size", 1_024),
        ("blocks", "batch_size", 256),
    )


CAPS = Caps()
OFF_LIMITS = {
    "corpus": ("dataset",),
    "tokenizer": ("src_file", "trg_file", "device"),
    "batching": ("device",),
    "blocks": ("text_file", "text_source", "index_file", "replay_file"),
}
"""The settings that would reach the server's disk, its network, its Python or its GPU."""


def check(what: str, count: int, cap: int, unit: str, remedy: str, path: str | None = None) -> None:
    """
    >>> check("the text", 12, 10, "words", "Shorten it")
    Traceback (most recent call last):
    enc2dec.errors.Enc2DecError: the text has 12 words, and this shared server allows 10. \
Shorten it, or run enc2dec app on your own computer, where this cap does not apply.
    """
    if count > cap:
        cause = f"{what} has {count:,} {unit}, and this shared server allows {cap:,}"
        raise Enc2DecError(cause, f"{remedy}, or {AT_HOME}.", path)


def check_settings(config: Config, granted: Config) -> None:
    """Raise a SettingError for the first that a guest may not have. `granted` is the teacher's."""
    for name, keys in OFF_LIMITS.items():
        section = getattr(config, name)
        for key in keys:
            default = type(section).model_fields[key].default
            if getattr(section, key) not in (default, getattr(getattr(granted, name), key)):
                cause = f"{name}.{key} cannot be set on this shared server"
                raise section.refuse(key, cause, f"Leave it as it was, or {AT_HOME}.")
    for name, key, cap in CAPS.settings:
        section, cap = getattr(config, name), max(cap, getattr(getattr(granted, name), key) or 0)
        if (value := getattr(section, key) or 0) > cap:
            cause = f"{name}.{key} is {value:,}, and this shared server allows {cap:,}"
            raise section.refuse(key, cause, f"Lower it, or {AT_HOME}.")


def check_corpus(corpus: Corpus) -> None:
    remedy, name = "Use a part of it", corpus.name
    check("the corpus", len(corpus), CAPS.pairs, "pairs", remedy, name)
    check("the corpus", corpus.characters, CAPS.corpus_characters, "characters", remedy, name)
    for side, path in zip((corpus.src, corpus.trg), corpus.paths, strict=True):
        longest = max(side, key=len)
        line = f"line {corpus.lines[side.index(longest)]}"
        check(line, len(longest), CAPS.line_characters, "characters", "Split it", path)


def check_plan(plan: EpochPlan, granted: EpochPlan) -> None:
    """A page builds the batch that it draws, in the server's own memory."""
    cap = max(CAPS.batch_cells, int(granted.cells.max()))
    check("the largest batch", int(plan.cells.max()), cap, "cells", "Use fewer rows or a limit")


def confine_reading() -> None:
    """From now on this process unpacks no more than a guest may. Every reader obeys this limit."""
    limits.MAX_BYTES, limits.STREAMS = CAPS.unpacked_bytes, f"Use a part of it, or {AT_HOME}."
