"""One small batch, printed, and broken in each of the usual ways. Its text is model-written."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

VOCAB = "<pad> <start> <end> <unk> I am a student thanks je suis étudiant merci here là"
_SOURCES = [[4, 5, 6, 7], [8], [4, 5, 13]]
_TARGETS = [[9, 10, 11], [12], [9, 10, 14]]
_IDS = {"padding_index": 0, "bos_index": 1, "eos_index": 2, "ignore_index": 0}
Parts = dict[str, Any]


def _rows(
    make: Callable[[list[int]], list[int]], pad: int = 0, width: int = 0, of: Any = None
) -> Any:
    rows = [make(row) for row in of or _TARGETS]
    width = width or max(map(len, rows))
    return np.array([row + [pad] * (width - len(row)) for row in rows])


def _plain(pad: int = 0, width: int = 0) -> Parts:
    return {
        "src": _rows(list, pad, width, _SOURCES),
        "trg_in": _rows(lambda words: [1, *words], pad, width),
        "trg_out": _rows(lambda words: [*words, 2], pad, width),
        **_IDS,
    }


def _toolkit(name: str) -> Parts:
    """The same pairs with that toolkit's names and ids, none of which the check is told."""
    pad, start, before, end = {
        "t5": (0, 0, [], 1),
        "bart": (1, 2, [0], 2),
        "marian": (15, 15, [], 0),
        "fairseq": (1, 2, [], 2),
        "joeynmt": (1, 2, [], 3),
    }[name]
    src = _rows(lambda words: [*before, *words, end], pad, of=_SOURCES)
    trg_in = _rows(lambda words: [start, *before, *words], pad)
    trg_out = _rows(lambda words: [*before, *words, end], pad)
    if name == "fairseq":
        src = _rows(lambda words: [end, *words[::-1]], pad, of=_SOURCES)[:, ::-1]
        return {"src_tokens": src, "prev_output_tokens": trg_in, "target": trg_out}
    if name == "joeynmt":
        return {"src": src, "trg_input": trg_in, "trg": trg_out}
    labels = np.where(trg_out == pad, -100, trg_out)
    inputs = {"input_ids": src, "attention_mask": (src != pad).astype(int)}
    return inputs | {"decoder_input_ids": trg_in, "labels": labels}


def printed(parts: Parts) -> str:
    """As torch prints tensors, with each name on a line of its own to keep the text narrow."""
    lines = []
    for name, value in parts.items():
        if isinstance(value, np.ndarray):
            cells = np.array2string(value, separator=", ", prefix="tensor(", max_line_width=200)
            lines.append(f"{name} =\ntensor({cells})")
    settings = [f"{name}={value}" for name, value in parts.items() if isinstance(value, int)]
    lines += [", ".join(settings[at : at + 2]) for at in range(0, len(settings), 2)]
    if settings and parts["padding_index"] == 0:
        lines.append(f'vocab="{VOCAB}"')
    return "\n".join(lines)


@dataclass(frozen=True)
class Example:
    title: str
    code: str | None
    """The fault that it was given. A correct batch has none."""
    text: str
    repaired: str


def _broken(title: str, code: str, sound: Parts | None = None, /, **changes: Any) -> Example:
    sound = _plain() | (sound or {})
    text = printed(sound | changes)
    return Example(title, code, text, printed(sound))


def _examples() -> list[Example]:
    src, trg_in, trg_out = (_plain()[name] for name in ("src", "trg_in", "trg_out"))
    mask, tril = (src != 0).astype(int), np.tri(4, dtype=int)
    masked, row = {"src_mask": mask}, np.arange(3)[:, None]
    ignoring = {"trg_out": np.where(trg_out == 0, -100, trg_out), "ignore_index": -100}
    late = _rows(lambda words: [1, 1, *words][:4])
    titles = {
        "t5": "T5",
        "bart": "BART",
        "marian": "Marian",
        "fairseq": "fairseq",
        "joeynmt": "JoeyNMT",
    }
    sound = {"this app": _plain()} | {title: _toolkit(name) for name, title in titles.items()}
    return [
        _broken("No shift", "no-shift", trg_in=trg_out),
        _broken("Shifted twice", "double-shift", trg_in=late),
        _broken("Shifted the wrong way", "reversed-shift", trg_in=trg_out, trg_out=trg_in),
        _broken("No start token", "missing-start", trg_in=_rows(list), trg_out=trg_out[:, 1:]),
        _broken("No end token", "missing-end", trg_out=np.where(trg_out == 2, 0, trg_out)),
        _broken(
            "Start token added twice",
            "doubled-special",
            trg_in=_rows(lambda words: [1, 1, *words]),
            trg_out=_rows(lambda words: [1, *words, 2]),
        ),
        _broken("Padding in the loss", "padding-in-loss", ignore_index=-100),
        _broken(
            "Padded with the end token",
            "pad-is-end",
            **_plain(pad=2) | {"padding_index": 2, "ignore_index": 2},
        ),
        _broken(
            "End token after the padding",
            "padding-inside",
            trg_out=np.hstack([_rows(list), np.full((3, 1), 2)]),
        ),
        _broken("Inverted mask", "mask-inverted", masked, src_mask=1 - mask),
        _broken("Mask of other rows", "mask-mismatch", masked, src_mask=mask[::-1]),
        _broken("A fully masked row", "masked-row", masked, src_mask=mask * (row != 1)),
        _broken(
            "Causal mask that leaks",
            "causal-leak",
            {"causal_mask": tril},
            causal_mask=np.tri(4, k=1, dtype=int),
        ),
        _broken("An empty source", "empty-row", src=src * (row != 1)),
        _broken("An id past the vocabulary", "out-of-range", src=np.where(src == 13, 15, src)),
        _broken(
            "-100 in the decoder input",
            "ignored-in-input",
            ignoring,
            trg_in=np.where(trg_in == 0, -100, trg_in),
        ),
        _broken("Axes swapped", "axes-swapped", src=src.T, trg_in=trg_in.T, trg_out=trg_out.T),
        _broken("A flood of unknown tokens", "unk-flood", src=np.where(src > 4, 3, src)),
        _broken("Float ids", "float-ids", src=src.astype(float)),
        _broken("Heavy padding", "heavy-padding", **_plain(width=9)),
        *(Example(f"Correct: {name}", None, printed(p), printed(p)) for name, p in sound.items()),
    ]


EXAMPLES = {example.title: example for example in _examples()}
