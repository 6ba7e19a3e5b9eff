"""The small records that tokenizers hand out."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Piece:
    """A token and where it came from: `text[start:end]`. A character's bytes share one span."""

    token: str
    id: int
    start: int
    end: int


@dataclass(frozen=True)
class Template:
    """The ids that a tokenizer's own toolkit puts around a sentence, such as <s> and </s>."""

    before: tuple[int, ...] = ()
    after: tuple[int, ...] = ()

    def __len__(self) -> int:
        return len(self.before) + len(self.after)
