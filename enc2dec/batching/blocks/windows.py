"""Where windows start. Each part has a stream of its own, so none can cross the split."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from enc2dec.batching.blocks.stream import Stream, keeps_newlines, lines_of
from enc2dec.batching.blocks.text import Text
from enc2dec.batching.plan import check_epoch
from enc2dec.config import BlockSettings
from enc2dec.errors import Enc2DecError, Note, name_lines
from enc2dec.ragged import Ints, Ragged
from enc2dec.text import counted, quoted
from enc2dec.tokenization import Tokenizer

if TYPE_CHECKING:
    from enc2dec.batching.blocks.loader import BlockLoader

Part = Literal["train", "test"]

TELLING_LINE = 20
"""A shorter line, such as a speaker's name, may recur in any text without being a leak."""


@dataclass(frozen=True, eq=False)
class Blocks:
    """A text under a tokenizer, split in two, and the settings that cut it into windows."""

    text: Text
    tok: Tokenizer
    train: Stream
    test: Stream
    settings: BlockSettings

    def stream(self, part: Part = "train") -> Stream:
        """A part that is long enough for a window."""
        if part not in ("train", "test"):
            raise Enc2DecError(f"there is no part {quoted(part)}", 'Use "train" or "test".')
        stream, size = self.train if part == "train" else self.test, self.settings.block_size
        if len(stream) <= size:
            cause = (
                f"the {part} part has {counted(len(stream), 'token')}, and a window of "
                f"block_size {size:,} needs {size + 1:,}"
            )
            share = "lower" if part == "train" else "raise"
            remedy = f"Use more text, lower block_size, or {share} test_share."
            raise Enc2DecError(cause, remedy, self.text.name)
        return stream

    def tiles(self, epoch: int = 0) -> Ints:
        """The starts of an epoch's training windows, laid end to end from a random offset."""
        check_epoch(epoch)
        targets, size = len(self.stream()) - 1, self.settings.block_size
        # About a window's length is left spare, so that the borders can fall anywhere.
        count = max(1, (targets - size + 1) // size)
        offset = self._random(epoch, 0).integers(targets - count * size + 1)
        return offset + size * np.arange(count)

    def starts(self, part: Part = "train", epoch: int = 0) -> Ragged:
        """Each batch's window starts, as positions in that part's stream.

        Training windows are shuffled, and windows from anywhere fill the last batch up. Test
        windows are the same in every epoch, and score no token twice.
        """
        size, rows = self.settings.block_size, self.settings.batch_size
        last = len(self.stream(part)) - size - 1
        if part == "test":
            starts: Ints = np.arange(0, last + 1, size)
        else:
            tiles, random = self.tiles(epoch), self._random(epoch, 1)
            filling = random.integers(last + 1, size=-len(tiles) % rows)
            starts = np.concatenate([random.permutation(tiles), filling])
        return Ragged(starts, np.append(np.arange(0, len(starts), rows), len(starts)))

    def crossing_share(self, epoch: int = 0) -> float:
        """The share of an epoch's windows whose x holds tokens of more than one line."""
        starts, line_at = self.starts("train", epoch).ids, self.train.line_at
        return float(np.mean(line_at(starts) != line_at(starts + self.settings.block_size - 1)))

    def loader(self, part: Part = "train") -> "BlockLoader":
        from enc2dec.batching.blocks.loader import BlockLoader

        return BlockLoader(self, part)

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """What was guessed, replaced or unknown, and any test line that is also trained on."""
        notes, name = list(self.text.notes), self.text.name
        if "\n" in self.text.content and not keeps_newlines(self.tok):
            result = "lines run together" if self.tok.eos_index is None else "<end> ends each line"
            notes.append(Note(f"This tokenizer keeps no newline, so {result}.", "newlines", name))
        for part, stream in (("train", self.train), ("test", self.test)):
            unknown = np.flatnonzero(stream.ids == self.tok.unk_index)
            if len(unknown) and self.tok.unk_index != self.tok.eos_index:
                lines = np.unique(stream.line_at(unknown)).tolist()
                found = f"The {part} part has {counted(len(unknown), 'unknown token')}"
                notes.append(Note(f"{found} ({name_lines(lines)}).", "unknown", name, lines))
        if lines := self._repeated_lines():
            found = f"The train part also holds {counted(len(lines), 'line')} of the test part"
            message = f"{found} ({name_lines(lines)}), which flatters the test loss."
            notes.append(Note(message, "repeated", name, lines))
        return tuple(notes)

    def _repeated_lines(self) -> list[int]:
        content, cut = self.text.content, self.text.test_start(self.settings.test_share)
        seen = {line.strip() for line in lines_of(content[:cut])}
        tested = enumerate(map(str.strip, lines_of(content[cut:])), self.test.first_line)
        return [at for at, line in tested if len(line) >= TELLING_LINE and line in seen]

    def _random(self, epoch: int, purpose: int) -> np.random.Generator:
        return np.random.default_rng([self.settings.seed, epoch, purpose])
