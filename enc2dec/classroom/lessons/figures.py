"""The numbers that a step may quote as {name}, or wait for. All come from what is on screen."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from enc2dec.checks import check_batch, parse_printed
from enc2dec.checks.examples import EXAMPLES
from enc2dec.classroom.scene import Scene
from enc2dec.errors import Enc2DecError
from enc2dec.pipeline import Pipeline
from enc2dec.text import byte_size, percent
from enc2dec.tokenization.bpe.sizing import BYTES
from enc2dec.tokenization.sides import Side

# Not str.format, whose fields can reach into objects. {{name}} is written out as {name}.
PLACEHOLDER = re.compile(r"\{(\{\w+\})\}|\{(\w+)\}")


@dataclass(frozen=True)
class Screen:
    """What one visitor has before them."""

    pipe: Pipeline
    scene: Scene
    played: bool = False
    """Whether the page's player has gone as far as the step asks."""
    trained: bool = False
    """Whether the Lab's twins have finished."""

    @property
    def side_name(self) -> str:
        return str(self.scene.controls.get("side", "src"))

    @property
    def side(self) -> Side:
        return self.pipe.side(self.side_name)

    @property
    def text(self) -> str:
        return str(self.scene.controls.get("tokens_text", ""))

    @property
    def ids(self) -> list[int]:
        return self.side.tok.encode(self.text)

    @property
    def batch(self) -> int:
        return min(int(self.scene.controls.get("batch_number", 0)), len(self.pipe.plan()) - 1)


@dataclass(frozen=True)
class Figure:
    measure: Callable[[Screen], float | None]
    """None if there is no such number just now."""
    write: Callable[[float], str] = "{:,.0f}".format
    needs: tuple[str, ...] = ()
    """A step that uses it must set one of these controls."""


def _faults(screen: Screen) -> int:
    controls = screen.scene.controls
    example = EXAMPLES.get(controls.get("check_example", ""))
    text = controls.get("check_text", example.text if example else "")
    return _count_faults(text, tuple(controls.get("check_options", {}).items()))


@lru_cache(maxsize=32)
def _count_faults(text: str, options: tuple[tuple[str, int], ...]) -> int:
    return len(check_batch(parse_printed(text), **dict(options)))  # type: ignore[arg-type]


def _bytes(screen: Screen) -> int:
    return sum(token in BYTES for token in screen.side.tok.ids_to_tokens(screen.ids))


def _target_tokens(screen: Screen) -> int | None:
    corpus, scene = screen.pipe.corpus, screen.scene
    target = corpus.trg[corpus.row_of(scene.line)] if scene.line else scene.pair and scene.pair[1]
    return None if target is None else len(screen.pipe.trg_tok.encode(target))


_TEXT = ("tokens_text",)
FIGURES = {
    "pairs": Figure(lambda s: len(s.pipe.corpus)),
    "vocab_size": Figure(lambda s: len(s.side.tok)),
    "tokens_per_line": Figure(lambda s: s.side.ids.lengths.mean(), "{:,.1f}".format),
    "distinct_words": Figure(lambda s: s.pipe.coverage(s.side_name).distinct_words),
    "fallen_share": Figure(lambda s: s.pipe.coverage(s.side_name).fallen_share, percent),
    "held_out_unknown": Figure(lambda s: s.pipe.coverage(s.side_name).held_out_unk_rate, percent),
    "text_characters": Figure(lambda s: len(s.text), needs=_TEXT),
    "text_tokens": Figure(lambda s: len(s.ids), needs=_TEXT),
    "text_unknown": Figure(lambda s: sum(i == s.side.tok.unk_index for i in s.ids), needs=_TEXT),
    "text_bytes": Figure(_bytes, needs=_TEXT),
    "target_tokens": Figure(_target_tokens),
    "batches": Figure(lambda s: len(s.pipe.plan())),
    "padding_share": Figure(lambda s: s.pipe.plan().padding_share, percent),
    "batch_cells": Figure(lambda s: s.pipe.plan().cells[s.batch]),
    "batch_pad_cells": Figure(lambda s: s.pipe.plan().pad_cells[s.batch]),
    "fewest_rows": Figure(lambda s: s.pipe.plan().rows.min()),
    "most_rows": Figure(lambda s: s.pipe.plan().rows.max()),
    "longest_target": Figure(lambda s: s.pipe.sequences.trg_cells.max()),
    "cut_pairs": Figure(lambda s: len(s.pipe.plan().losses.cut)),
    "lost_ends": Figure(lambda s: len(s.pipe.plan().losses.no_end)),
    "lost_share": Figure(lambda s: s.pipe.plan().losses.token_share, percent),
    "peak_memory": Figure(lambda s: s.pipe.memory().peak_bytes.max(), byte_size),
    "median_memory": Figure(lambda s: float(np.median(s.pipe.memory().peak_bytes)), byte_size),
    "faults": Figure(_faults, needs=("check_example", "check_text")),
}


def measure(name: str, screen: Screen) -> float | None:
    try:
        return FIGURES[name].measure(screen)
    except Enc2DecError:  # such as a batch that is half typed. The page says what is wrong.
        return None


def named_in(text: str) -> list[str]:
    return [found[2] for found in PLACEHOLDER.finditer(text) if found[2]]


def near_misses(text: str) -> list[str]:
    """The figures that were meant, but would be shown as they stand.

    >>> near_misses("{padding-share}, { pairs }, {lost_share:.0%}, {pairs}, {{pairs}} and {1, 2}")
    ['padding_share', 'pairs', 'lost_share']
    """
    insides = re.findall(r"\{([\w\s-]+)(?::[^{}]*)?\}", PLACEHOLDER.sub("", text))
    names = ("_".join(inside.replace("-", " ").split()) for inside in insides)
    return [name for name in names if name in FIGURES]


def fill(text: str, screen: Screen | None) -> str:
    """With no screen, as while a tokenizer is being trained, each figure is an ellipsis.

    >>> fill("{pairs} pairs, {{pairs}}, {a.b}", Screen(Pipeline(), Scene()))
    '748 pairs, {pairs}, {a.b}'
    """

    def written(found: re.Match[str]) -> str:
        if found[1] or screen is None:
            return found[1] or "…"
        value = measure(found[2], screen)
        return "(no figure)" if value is None else FIGURES[found[2]].write(value)

    return PLACEHOLDER.sub(written, text)
