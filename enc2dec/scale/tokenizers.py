"""Training on a sharded corpus. It gives the tokenizers that training in memory gives."""

from collections.abc import Sequence

from enc2dec.config import TokenizerSettings
from enc2dec.corpus.shards import ShardedCorpus
from enc2dec.errors import Note
from enc2dec.progress import Progress, labelled, silent
from enc2dec.scale.counting import WordCounts, count_words
from enc2dec.tokenization import CustomTokenizer, Tokenizer
from enc2dec.tokenization.backends import CPU, backend_for, stays_on_cpu
from enc2dec.tokenization.brought import given_or_named
from enc2dec.tokenization.recipes import FromLines, recipe_for
from enc2dec.tokenization.training import check_size, learn_from
from enc2dec.workers import INLINE, Workers

Given = tuple[Tokenizer | CustomTokenizer | None, Tokenizer | CustomTokenizer | None]
SIDES = ("src", "trg")
SAMPLED_ABOVE = 25_000_000
"""Characters. SentencePiece holds its whole text, at some 30 bytes for each."""
_LABELS = {("src",): "Source", ("trg",): "Target"}


def tokenizers_for(
    big: ShardedCorpus,
    settings: TokenizerSettings,
    workers: Workers = INLINE,
    given: Given = (None, None),
    progress: Progress = silent,
) -> tuple[Tokenizer, Tokenizer]:
    """The `src_tok` and `trg_tok` of a Pipeline: given, loaded from their files, or trained."""
    files = (settings.src_file, settings.trg_file)
    brought = zip(SIDES, map(given_or_named, given, files), strict=True)
    toks = {side: tok for side, tok in brought if tok is not None}
    missing = tuple(side for side in SIDES if side not in toks)
    texts = [missing] if settings.shared and not toks else [(side,) for side in missing]
    for sides, tok in zip(texts, train_on(big, texts, settings, workers, progress), strict=True):
        toks |= dict.fromkeys(sides, tok)
    return toks["src"], toks["trg"]


def train_on(
    big: ShardedCorpus,
    texts: Sequence[tuple[str, ...]],
    settings: TokenizerSettings,
    workers: Workers = INLINE,
    progress: Progress = silent,
) -> list[Tokenizer]:
    """A tokenizer for each text: one side, as in ("src",), or one side after the other."""
    if not texts:
        return []
    check_size(settings)
    reports = [labelled(progress, _LABELS[text]) if text in _LABELS else progress for text in texts]
    if isinstance(recipe := recipe_for(settings.kind), FromLines):
        return [
            _on_a_sample(recipe, big, text, settings, workers, report)
            for text, report in zip(texts, reports, strict=True)
        ]
    sides = [side for text in texts for side in text]
    tables, toks = count_words(big, sides, settings, workers, progress), []
    for text, report in zip(texts, reports, strict=True):
        table = WordCounts([tables.pop(0) for _ in text]).table()
        toks.append(learn_from(table, settings, report).tokenizer(settings))
    return toks


def device_notes(tok: Tokenizer, settings: TokenizerSettings) -> tuple[Note, ...]:
    """A Pipeline's note about a tokenizer that has no code for the device that was asked for."""
    backend = backend_for(settings.device)
    return () if backend is CPU or tok.word_by_word else (stays_on_cpu(tok.kind, backend),)


def _on_a_sample(
    recipe: FromLines,
    big: ShardedCorpus,
    sides: tuple[str, ...],
    settings: TokenizerSettings,
    workers: Workers,
    progress: Progress,
) -> Tokenizer:
    characters = sum(big.characters[SIDES.index(side)] for side in sides)
    count = max(1, len(big) * SAMPLED_ABOVE // characters)
    sample = big.sample(count, 0, workers, progress)
    texts = [text for side in sides for text in getattr(sample, side)]
    if len(sample) == len(big):
        return recipe.train(texts, settings, progress)
    tok = recipe.train(texts, settings, progress, sample.lines.tolist() * len(sides))
    message = (
        f"{recipe.library} learnt from a seeded sample of {len(sample):,} of the {len(big):,} "
        f"pairs, as it holds its text in memory and is given {SAMPLED_ABOVE:,} characters."
    )
    tok.notes += (Note(message, "sampled"),)
    return tok
