"""config -> corpus -> tokenizers -> sequences -> epoch plan -> memory.

Each stage runs when it is first needed and is keyed by its own inputs, so a new length limit does
not encode again, and a new vocabulary size does not train again.
"""

from functools import partial
from typing import TYPE_CHECKING, SupportsIndex, Unpack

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
from enc2dec.errors import Enc2DecError, Note
from enc2dec.memory import CostModel, EpochMemory, ModelSpec, cost_model
from enc2dec.pipeline.encoding import Encoding, once

if TYPE_CHECKING:
    from enc2dec.batching.blocks import Blocks, Part, TextSource
    from enc2dec.batching.blocks.loader import BlockLoader
    from enc2dec.batching.loader import Loader


class Pipeline(Encoding):
    """What a Config leads to. Pass `corpus`, `src_tok` or `trg_tok` to use one that you hold.

    >>> from enc2dec import Config
    >>> pipe = Pipeline(Config(tokenizer={"kind": "char"}, batching={"src_max": 20}))
    >>> int(pipe.plan().src_width.max())
    20
    """

    def plan(self, epoch: int = 0) -> EpochPlan:
        settings = self.config.batching
        make = partial(plan_epoch, self.sequences, settings, epoch, self.cost.max_rows)
        model = settings.max_memory and self.cost  # which otherwise has no say in the plan
        return self._stages.get((self.sequences, settings, epoch, model), make)

    def batch(self, number: int, epoch: int = 0) -> Arrays:
        """The loader's batch with this index, in NumPy."""
        plan = self.plan(epoch)
        if not (isinstance(number, SupportsIndex) and 0 <= number < len(plan)):
            remedy = f"Batches count from 0 to {len(plan) - 1}."
            raise Enc2DecError(f"there is no batch {number}", remedy)
        return collate(self.sequences, plan.fit, plan.batches[number])

    def loader(self, **options: Unpack[LoaderOptions]) -> "Loader":
        """The options are workers and pinned memory, as in `make_loader`."""
        from enc2dec.batching.loader import Loader

        warn_if_monolingual(self.origin)
        sequences, settings = self.sequences, self.config.batching
        toks = self.src_tok, self.trg_tok
        return Loader(sequences, settings, max_rows=self.cost.max_rows, tokenizers=toks, **options)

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

    @once
    def cost(self) -> CostModel:
        """What any batch costs the model, on the device that the [memory] settings name."""
        return cost_model(self.spec, self.config.memory.device)

    def memory(self, epoch: int = 0) -> EpochMemory:
        plan = self.plan(epoch)
        return self._stages.get((plan, self.cost), partial(EpochMemory, self.cost, plan))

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
        return self._stages.get((self.cost, rows), partial(measure_growth, self.cost, rows))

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
