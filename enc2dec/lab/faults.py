"""The seven faults. Each is a line or two between the loader and the model, and none raises."""

from dataclasses import dataclass, replace

import numpy as np

from enc2dec.batching.collate import Arrays, collate
from enc2dec.batching.limits import apply_limits
from enc2dec.batching.plan import plan_epoch
from enc2dec.config import BatchSettings
from enc2dec.lab.codebook import END, PAD, SPECIALS, UNK, Codebook
from enc2dec.lab.settings import FaultName, LabSettings
from enc2dec.lab.tasks import Task
from enc2dec.ragged import Bools, Ints
from enc2dec.vocab import IGNORE_INDEX


@dataclass(frozen=True)
class Fault:
    title: str
    about: str


FAULTS: dict[FaultName, Fault] = {
    "none": Fault("No fault", "The decoder reads <start> and the target, and predicts one ahead."),
    "no-shift": Fault("No shift", "The decoder reads the very tokens that it must predict."),
    "no-causal-mask": Fault("No causal mask", "Each step of the decoder may look at later steps."),
    "no-end": Fault("No <end>", "No target ends in <end>, so nothing teaches the model to stop."),
    "pad-in-loss": Fault("Padding in the loss", "The loss scores <pad> cells like any others."),
    "no-source-mask": Fault("No source mask", "The model reads the source's padding as text."),
    "truncation": Fault("Harsh truncation", "Long pairs are cut short, and lose their <end>."),
    "small-vocabulary": Fault("Tiny vocabulary", "All but the commonest tokens become <unk>."),
}


@dataclass(frozen=True, eq=False)
class Feed:
    """All that the model and the loss are given. In a mask, True means "may be looked at"."""

    src: Ints
    trg_in: Ints
    trg_out: Ints
    src_mask: Bools
    trg_mask: Bools
    causal_mask: Bools
    ignore_index: int = PAD


@dataclass(frozen=True, eq=False)
class Experiment:
    """A task, as one run meets it."""

    task: Task
    settings: LabSettings

    @property
    def batching(self) -> BatchSettings:
        settings, train, limits = self.settings, self.task.train, {}
        if settings.fault == "truncation":
            longest = {"src_max": train.src_cells.max(), "trg_max": train.trg_cells.max()}
            limits = {name: self._kept(int(width)) for name, width in longest.items()}
        return BatchSettings(
            batch_size=settings.batch_size,
            seed=settings.seed,
            pad_to_multiple_of=settings.pad_to,
        ).replace(**limits)

    def feed(self, batch: Arrays) -> Feed:
        """A batch from the loader, after the fault. Truncation has happened already."""
        feed = sound(batch)
        match self.settings.fault:
            case "no-shift":
                return replace(feed, trg_in=feed.trg_out)
            case "no-end":
                real = (feed.trg_mask & (feed.trg_out != END))[:, :-1]
                trg_in = np.where(real, feed.trg_in[:, :-1], PAD)
                trg_out = np.where(real, feed.trg_out[:, :-1], PAD)
                causal = feed.causal_mask[:-1, :-1]
                return Feed(feed.src, trg_in, trg_out, feed.src_mask, real, causal)
            case "pad-in-loss":
                return replace(feed, ignore_index=IGNORE_INDEX)
        return self.lasting(feed)

    def lasting(self, feed: Feed) -> Feed:
        """The faults that live in the model's code or vocabulary, and so outlast training."""
        match self.settings.fault:
            case "no-causal-mask":
                return replace(feed, causal_mask=np.ones_like(feed.causal_mask))
            case "no-source-mask":
                return replace(feed, src_mask=np.ones_like(feed.src_mask))
            case "small-vocabulary":
                src = self._known(feed.src, self.task.src)
                trg_in = self._known(feed.trg_in, self.task.trg)
                trg_out = self._known(feed.trg_out, self.task.trg)
                return replace(feed, src=src, trg_in=trg_in, trg_out=trg_out)
        return feed

    def first_batch(self) -> Feed:
        """What the first step of training is fed. It needs no torch."""
        plan = plan_epoch(self.task.train, self.batching)
        return self.feed(collate(self.task.train, plan.fit, plan.batches[0]))

    def exam(self) -> Feed:
        """The held-out pairs as one batch: padded as in training, but whole and unharmed."""
        test = self.task.test
        fit = apply_limits(test, BatchSettings(pad_to_multiple_of=self.settings.pad_to))
        return sound(collate(test, fit, np.arange(len(test))))

    def _known(self, ids: Ints, book: Codebook) -> Ints:
        return np.where(ids < len(SPECIALS) + self._kept(len(book.kept)), ids, UNK)

    def _kept(self, count: int) -> int:
        return max(1, round(self.settings.keep * count))


def sound(batch: Arrays) -> Feed:
    masks = batch.src_mask, batch.trg_mask, batch.causal_mask
    return Feed(batch.src, batch.trg_in, batch.trg_out, *masks)
