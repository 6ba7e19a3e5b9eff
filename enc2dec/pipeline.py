"""config -> corpus -> tokenizers -> sequences -> epoch plan -> memory.

Each stage runs when it is first needed and is keyed by its own inputs, so a new length limit does
not encode again, and a new vocabulary size does not train again.
"""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from enc2dec.analysis.coverage import Coverage, measure_coverage
from enc2dec.analysis.growth import Growth, measure_growth
from enc2dec.analysis.journey import Journey, follow_example, follow_text
from enc2dec.analysis.ledger import Ledger, keep_ledger
from enc2dec.analysis.limit_map import LimitMap, map_limits
from enc2dec.analysis.limits import Tradeoff, sweep_limits
from enc2dec.analysis.overflow import Overflow, find_overflow
from enc2dec.batching.collate import Arrays, collate
from enc2dec.batching.encoding import warn_if_monolingual
from enc2dec.batching.options import LoaderOptions
from enc2dec.batching.plan import EpochPlan, plan_epoch
from enc2dec.batching.sequences import Markers, Sequences
from enc2dec.config import Config, CorpusSettings, TokenizerSettings
from enc2dec.corpus import Corpus, fetch_corpus, read_corpus, sample_corpus
from enc2dec.errors import Enc2DecError, Note
from enc2dec.memory import CostModel, EpochMemory, ModelSpec, cost_model
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ints
from enc2dec.stages import Stages
from enc2dec.text import quoted
from enc2dec.tokenization import Tokenizer, load_tokenizer
from enc2dec.tokenization.custom import CustomTokenizer, as_tokenizer
from enc2dec.tokenization.sides import Encoded, Side, encode_sides, learn_sides
from enc2dec.tokenization.training import slow_settings

if TYPE_CHECKING:
    from enc2dec.batching.blocks import Blocks, Part, TextSource
    from enc2dec.batching.blocks.loader import BlockLoader
    from enc2dec.batching.loader import Loader


def open_corpus(settings: CorpusSettings, progress: Progress = silent) -> Corpus:
    src, trg = settings.src, settings.trg
    if settings.dataset:
        src, trg = (None if code is None else str(code) for code in (src, trg))
        split = settings.split
        return fetch_corpus(settings.dataset, src=src, trg=trg, split=split, progress=progress)
    if settings.paths:
        return read_corpus(*settings.paths, **settings.reading, progress=progress)
    return sample_corpus()


class Pipeline:
    """What a Config leads to. Pass `corpus`, `src_tok` or `trg_tok` to use one that you hold.

    >>> pipe = Pipeline(Config(tokenizer={"kind": "char"}, batching={"src_max": 20}))
    >>> int(pipe.plan().src_width.max())
    20
    """

    def __init__(
        self,
        config: Config | None = None,
        *,
        corpus: Corpus | None = None,
        src_tok: Tokenizer | CustomTokenizer | None = None,
        trg_tok: Tokenizer | CustomTokenizer | None = None,
        progress: Progress = silent,
        _stages: Stages | None = None,
        _train_ahead: bool = True,
    ) -> None:
        if not isinstance(config, Config | None):
            remedy = "Make one with Config(...) or Config.load(path)."
            raise Enc2DecError(f"{quoted(config)} is not a Config", remedy)
        self.config = config or Config()
        self._corpus, self._progress = corpus, progress
        self._given = [None if tok is None else as_tokenizer(tok) for tok in (src_tok, trg_tok)]
        self._stages, self._train_ahead = _stages or Stages(progress), _train_ahead

    def replace(self, **changes: Any) -> "Pipeline":
        """The pipeline of `config.replace(**changes)`. It reuses every stage that still holds."""
        config = self.config.replace(**changes)
        corpus = self.corpus if config.corpus == self.config.corpus else None
        (src, trg), progress, stages = self._given, self._progress, self._stages
        return Pipeline(
            config,
            corpus=corpus,
            src_tok=src,
            trg_tok=trg,
            progress=progress,
            _stages=stages,
            _train_ahead=self._train_ahead,
        )

    @property
    def corpus(self) -> Corpus:
        if self._corpus is None:
            self._corpus = open_corpus(self.config.corpus, self._progress)
        return self._corpus

    @property
    def src_tok(self) -> Tokenizer:
        return self._encoded.src.tok

    @property
    def trg_tok(self) -> Tokenizer:
        return self._encoded.trg.tok

    def side(self, name: str) -> Side:
        """The tokenizer, the ids and the training record of "src" or "trg"."""
        if name not in ("src", "trg"):
            raise Enc2DecError(f"there is no side {quoted(name)}", 'It should be "src" or "trg".')
        return self._encoded.src if name == "src" else self._encoded.trg

    @cached_property
    def sequences(self) -> Sequences:
        src, trg, settings = self._encoded.src, self._encoded.trg, self.config.batching
        markers = Markers.of(src.tok, trg.tok, settings.src_end)
        make = partial(Sequences.of, self.corpus, src.ids, trg.ids, markers)
        pairs, width = self._stages.get((self._encoded, markers), make), settings.document_tokens
        if width is None:
            return pairs
        return self._stages.get((pairs, width), lambda: pairs.as_documents(width))

    def plan(self, epoch: int = 0) -> EpochPlan:
        settings = self.config.batching
        make = partial(plan_epoch, self.sequences, settings, epoch, self.cost.max_rows)
        model = settings.max_memory and self.cost  # which otherwise has no say in the plan
        return self._stages.get((self.sequences, settings, epoch, model), make)

    def batch(self, number: int, epoch: int = 0) -> Arrays:
        """The loader's batch with this index, in NumPy."""
        plan = self.plan(epoch)
        if not 0 <= number < len(plan):
            remedy = f"Batches count from 0 to {len(plan) - 1}."
            raise Enc2DecError(f"there is no batch {number}", remedy)
        return collate(self.sequences, plan.fit, plan.batches[number])

    def loader(self, **options: Unpack[LoaderOptions]) -> "Loader":
        """The options are workers and pinned memory, as in `make_loader`."""
        from enc2dec.batching.loader import Loader

        warn_if_monolingual(self.corpus)
        return Loader(self.sequences, self.config.batching, max_rows=self.cost.max_rows, **options)

    def blocks(self, source: "TextSource | None" = None) -> "Blocks":
        """A decoder-only model's windows: over `source`, the [blocks] text or the target side."""
        from enc2dec.batching.blocks import open_blocks

        settings = self.config.blocks
        if source is None and not (settings.text_file or settings.text_source):
            source = self.corpus.trg
        return open_blocks(self.config, source, self._given[1], self._progress)

    def block_loader(self, part: "Part" = "train") -> "BlockLoader":
        """A DataLoader of (x, y). For both parts, keep `blocks()` and call its `loader` twice."""
        return self.blocks().loader(part)

    @property
    def spec(self) -> ModelSpec:
        src, trg = len(self.src_tok), len(self.trg_tok)
        return ModelSpec(**dict(self.config.model), src_vocab_size=src, trg_vocab_size=trg)

    @cached_property
    def cost(self) -> CostModel:
        """What any batch costs the model, on the device that the [memory] settings name."""
        return cost_model(self.spec, self.config.memory.device)

    def memory(self, epoch: int = 0) -> EpochMemory:
        return EpochMemory(self.cost, self.plan(epoch))

    def tradeoff(self) -> Tradeoff:
        """What other length limits would lose and save."""
        settings = self.config.batching.replace(src_max=None, trg_max=None)
        make = partial(sweep_limits, self.sequences, settings, self.cost)
        return self._stages.get((self.sequences, settings, self.cost), make)

    def limit_map(self) -> LimitMap:
        """Peak memory and data lost for pairings of src_max and trg_max."""
        return map_limits(self.sequences, self.config.batching, self.cost, self._progress)

    def ledger(self) -> Ledger:
        """What the limits and budgets lose under each overflow mode, line by line."""
        return keep_ledger(self.sequences, self.config.batching, self.cost.max_rows)

    def overflow(self, epoch: int = 0) -> Overflow | None:
        """The first batch that the [memory] settings' device cannot hold, if there is one."""
        if (capacity := self.config.memory.capacity) is None:
            remedy = 'Set it, as in pipe.replace(memory={"capacity": "8GiB"}).'
            raise Enc2DecError("the device has no capacity to overflow", remedy)
        return find_overflow(self.memory(epoch), capacity)

    def growth(self, rows: int) -> Growth:
        """Memory against length, by part, for batches of this many rows."""
        return measure_growth(self.cost, rows)

    def lengths_at(self, vocab_size: int, side: str = "trg") -> Ints:
        """Every line's length in tokens at another size. For BPE, no line is encoded again."""
        found, settings = self.side(side), self.config.tokenizer
        other = settings.replace(vocab_size=vocab_size)
        if found.trace is None or self._slow(other) != self._slow(settings):
            return self.replace(tokenizer=other).side(side).ids.lengths
        lengths, rows = found.run.line_lengths(found.run.tokenizer(other)), len(self.corpus)
        return lengths[:rows] if side == "src" else lengths[-rows:]  # a shared run holds both

    def coverage(self, side: str = "trg") -> Coverage:
        make = partial(measure_coverage, self.side(side), self.config.tokenizer)
        return self._stages.get((self.side(side), "coverage"), make)

    def follow(self, src: str, trg: str) -> Journey:
        """Any pair through every stage, batched with a few short ones from the corpus."""
        return follow_text(src, trg, self.corpus, self._encoded, self.config.batching, self.cost)

    def follow_line(self, line: int, epoch: int = 0) -> Journey:
        """A line of the corpus through every stage, in the batch that it really joins."""
        row = self.corpus.row_of(line)
        return follow_example(row, self.corpus, self._encoded, self.sequences, self.memory(epoch))

    @property
    def notes(self) -> tuple[Note, ...]:
        """All that was guessed, skipped, cut or unknown, from the file to the batches."""
        losses = [note for note in self.plan().notes if note.code != "empty"]
        return (*self.input_notes, *losses)

    @property
    def input_notes(self) -> tuple[Note, ...]:
        """Those of the notes that no batch setting can change."""
        return (*self.corpus.notes, *self._encoded.notes(self.corpus.lines))

    @cached_property
    def _encoded(self) -> Encoded:
        corpus, settings = self.corpus, self.config.tokenizer
        saved = (self._brought(0, settings.src_file), self._brought(1, settings.trg_file))
        slow = (
            TokenizerSettings(device=settings.device) if None not in saved else self._slow(settings)
        )
        key = (corpus.digest, slow, *(tok and tok._fingerprint for tok in saved))
        task = partial(learn_sides, corpus.src, corpus.trg, slow, saved)
        runs = self._stages.get_slow(key, task, corpus.characters)
        return self._stages.get((runs, settings), lambda: encode_sides(runs, settings, saved))

    def _slow(self, settings: TokenizerSettings) -> TokenizerSettings:
        return slow_settings(settings) if self._train_ahead else settings

    def _brought(self, side: int, file: str | None) -> Tokenizer | None:
        if self._given[side] is not None or not file:
            return self._given[side]
        return self._stages.get((file, _last_change(file)), partial(load_tokenizer, file))


def _last_change(file: str) -> tuple[int, int] | None:
    try:
        status = Path(file).expanduser().stat()
    except (OSError, ValueError, RuntimeError):  # a model's name, or an error that loading explains
        return None
    return status.st_mtime_ns, status.st_size
