"""Widgets that show a value kept elsewhere, and report changes to it.

Streamlit forgets a widget's value when its page is left. Here the visitor holds every value, so
settings carry across pages, and a change that is refused puts its widget back.
"""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from enc2dec.text import byte_size
from enc2dec.ui import draw
from enc2dec.ui.state import visitor

SIDES = {"src": "Source", "trg": "Target"}
_UNITS = (("rows", "batch_size"), ("tokens", "max_tokens"), ("memory", "max_memory"))


def bound(key: str, value: Any, report: Callable[[Any], None]) -> dict[str, Any]:
    """The keyword arguments that tie any widget to `value`."""
    state = st.session_state
    # Sending an unchanged value would undo what is being typed. But on another page, the same key
    # is a new widget that has not been told yet.
    if key not in state or state[key] != value or state.page != state.get("drawn_page"):
        state[key] = value
    return {"key": key, "on_change": lambda: report(st.session_state[key])}


def setting(section: str, name: str, shown: Any = None) -> dict[str, Any]:
    """Tie a widget to one setting of the Config. `shown` stands in while that is None."""
    value = getattr(getattr(visitor().config, section), name)

    def report(new: Any) -> None:
        visitor().change(**{section: {name: new}})

    return bound(f"{section}.{name}", shown if value is None else value, report)


def show(widget: Callable[..., Any], label: str, *arguments: Any, **tied: Any) -> None:
    """Draw a widget that `bound` or `setting` has tied, with its value as its default too.

    A value is sent only when it changes. A widget whose script loads later would miss it, show its
    default, and report that as the visitor's choice.
    """
    value = st.session_state[tied["key"]]
    if widget.__name__ in ("selectbox", "radio"):
        tied["index"] = None if value is None else list(arguments[0]).index(value)
    else:
        tied["default" if widget.__name__ in ("segmented_control", "pills") else "value"] = value
    widget(label, *arguments, **tied)


def position(name: str, what: str, first: int, last: int) -> int:
    """A place that the session holds, or the last that there is. A link's is not moved unsaid."""
    asked: int = st.session_state.get(name, first)
    if asked > last and st.session_state.get("linked", {}).get(name) == asked:
        draw.say(
            f"The link asks for {what} {asked:,}. The last is {last:,}, so that is shown.", "note"
        )
    return min(asked, last)


def optional_slider(label: str, section: str, name: str, stops: Sequence[int], help: str) -> None:
    """A slider over some stops and "no limit". A value set elsewhere becomes a stop too."""
    value = getattr(getattr(visitor().config, section), name)

    def report(new: int) -> None:
        visitor().change(**{section: {name: new or None}})

    show(
        st.select_slider,
        label,
        [*sorted({*stops, value or stops[0]}), 0],
        format_func=lambda stop: f"{stop:,}" if stop else "no limit",
        help=help,
        **bound(f"{section}.{name}", value or 0, report),
    )


def stops_to(longest: int) -> list[int]:
    """Slider stops for a length: every one while they are short, and then ever wider apart."""
    stops = [2]
    while stops[-1] < longest:
        stops.append(min(longest, stops[-1] + 2 ** max(0, stops[-1].bit_length() - 6)))
    return stops


def side_picker() -> str:
    side: str = st.segmented_control(
        "Side",
        list(SIDES),
        default="src",
        format_func=SIDES.__getitem__,
        required=True,
        key="side",
        persist_state="session",
        width="stretch",
    )
    return side


def batch_size() -> None:
    you = visitor()
    batching, memory = you.config.batching, you.pipe.memory()

    def switch(unit: str) -> None:
        # The memory that the worst batch takes already, so that every pair still fits.
        first = {"rows": 32, "tokens": 4096, "memory": _rounded(int(memory.peak_bytes.max()))}
        you.change(batching={key: first[unit] if unit == name else None for name, key in _UNITS})

    unit = "memory" if batching.max_memory else "tokens" if batching.max_tokens else "rows"
    show(
        st.segmented_control,
        "Fill a batch by",
        list(dict(_UNITS)),
        required=True,
        width="stretch",
        help="A token budget bounds rows times the wider side, so long pairs get fewer rows. "
        "A memory budget bounds the predicted tensors of a training step.",
        **bound("batch_unit", unit, switch),
    )
    if batching.max_memory:
        least = int(memory.cost.peak(1, 1, 1))
        stops = {batching.max_memory, *(_rounded(int(least * 1.2**n)) for n in range(1, 24))}
        labelled = {byte_size(stop): stop for stop in (*stops, batching.max_memory)}
        sizes, tied = sorted(labelled.values()), setting("batching", "max_memory")
        show(st.select_slider, "Tensors in a step", sizes, format_func=byte_size, **tied)
    elif batching.max_tokens:
        stops = {batching.max_tokens, *(2**power for power in range(7, 16))}
        show(
            st.select_slider,
            "Tokens in a batch",
            sorted(stops),
            format_func="{:,}".format,
            **setting("batching", "max_tokens"),
        )
    else:
        rows = batching.row_limit or 1
        stops = {rows, *(2**power for power in range(10))}
        show(
            st.select_slider,
            "Rows in a batch",
            sorted(stops),
            **setting("batching", "batch_size", rows),
        )


def _rounded(size: int) -> int:
    """Up to one of 1, 1.25, 1.5 and 1.75 times a power of two."""
    step = 1 << max(0, size.bit_length() - 3)
    return -(-size // step) * step


def pair_editor() -> None:
    """The pair that Home and Shifting follow: typed, or a line of the corpus."""
    you = visitor()

    def edit(src: str, trg: str) -> None:
        you.pair, you.line, you.error = (src, trg), None, None

    def open_line(line: int | None) -> None:
        if line is None:
            you.line = None
        else:
            you.open_line(line)

    (src, trg), (left, right, last) = you.pair, st.columns([5, 5, 2])
    show(
        left.text_input,
        "Source",
        live=True,
        **bound("src_text", src, lambda t: edit(t, you.pair[1])),
    )
    show(
        right.text_input,
        "Target",
        live=True,
        **bound("trg_text", trg, lambda t: edit(you.pair[0], t)),
    )
    last.number_input(
        "Or corpus line",
        min_value=1,
        value=None,
        placeholder=f"1 to {you.last_line}",
        **bound("line", you.line, open_line),
    )
