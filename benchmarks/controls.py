"""Server time for every control on every page, with Multi30k train en-de loaded.

Each control is moved to values that it has not had, so no answer is a cached one. The time is one
whole script run under AppTest: callbacks, the pipeline, the page and its messages, with no browser.
"""

import argparse
import logging
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import Any, get_args

import streamlit as st
from streamlit.testing.v1 import AppTest

from benchmarks.inputs import multi30k_files
from benchmarks.session import PAGE_NAMES, finish_work, go_to, start
from enc2dec.classroom.controls import CONTROLS
from enc2dec.config import CorpusSettings
from enc2dec.config.styles import BpeRules
from enc2dec.corpus.opening import open_corpus

TARGET = 0.3
KINDS = ("select_slider", "selectbox", "segmented_control", "toggle", "number_input", "text_input")
LIMITS = (40, 25, 12)
VALUES: dict[str, tuple[Any, ...]] = {
    "tokenizer.vocab_size": (500, 4000, 32000),
    "tokenizer.kind": ("char", "word", "sentencepiece"),
    "tokenizer.style": ("gpt2", "subword-nmt"),
    "trainer_text": ("sea shells by the sea shore",),
    "batching.src_max": LIMITS,
    "batching.trg_max": LIMITS,
    "batching.batch_size": (1, 16, 512),
    "batching.max_tokens": (128, 1024, 32768),
    "exact_size": (777, 12345),
    "side": ("trg", "src"),
    "model.d_model": (256, 1024),
    "model.heads": (4, 16),
    "model.dropout": (0.0, 0.3),
    "capacity": (2.0, 24.0),
    "memory.capacity": (2 << 30, 24 << 30),
    "blocks.block_size": (8, 128),
    "blocks.batch_size": (4, 64),
    "blocks.test_share": (0.05,),
    "blocks.encoding": ("utf-8",),
    **dict.fromkeys(("tokenizer.device", "batching.device", "gather_on"), ("auto",)),
}
RETRAINING = {f"tokenizer.{key}" for key in (*BpeRules.model_fields, "kind", "style", "shared")}
"""They all start a job and redraw what was there, so they are moved on one page only."""
TABS = {
    name.removesuffix("_tab"): get_args(control.kind())[1:]
    for name, control in CONTROLS.items()
    if name.endswith("_tab")
}
"""Each page's tabs, after the one that it opens on."""
seeds = count(1)


def values_for(widget: Any) -> tuple[Any, ...]:
    if widget.key in VALUES:
        return VALUES[widget.key]
    if widget.type == "toggle":
        return (not widget.value,)
    if widget.type == "number_input":
        return (3, 7)
    if widget.type == "text_input":
        return ("dog", "Ein Mann mit einem orangefarbenen Hut, der etwas anstarrt.")
    return tuple(option for option in widget.options if option != widget.value)[:3]


def controls(app: AppTest) -> dict[str, Any]:
    return {widget.key: widget for kind in KINDS for widget in getattr(app, kind)}


def moves(
    app: AppTest, page: str, tab: str, settings: dict[str, Any], clock: Callable[[], float]
) -> Iterator[tuple[str, float, float]]:
    """Each move's control, the time to its answer, and the time until any job behind it ends."""
    visitor = app.session_state["visitor"]
    opening = visitor.config

    def open_panels() -> None:  # AppTest forgets these at every run
        app.session_state["more"] = True
        app.session_state["machine"] = tab == "Every batch"
        if tab:
            app.session_state[f"{page}_tab"] = tab

    def reset() -> None:
        visitor.change(**dict(opening.replace(**settings).replace(batching={"seed": next(seeds)})))
        open_panels()
        finish_work(app.run())

    def timed(name: str) -> tuple[str, float, float]:
        open_panels()
        begin, counted = time.perf_counter(), clock()
        app.run()
        answered, waiting = clock() - counted, visitor.wish is not None
        finish_work(app)
        assert not app.exception
        assert visitor.error is None, visitor.error
        return name, answered, (time.perf_counter() - begin) * waiting

    reset()
    app.switch_page(f"../pages/{page}.py")
    yield timed("opening the page")
    for key, widget in controls(app).items():
        if key in RETRAINING and (page != "home" or settings):
            continue
        for value in values_for(widget)[: 1 if key in RETRAINING - VALUES.keys() else None]:
            reset()
            if key in controls(app):
                controls(app)[key].set_value(value)
                yield timed(key)
    visitor.change(**dict(opening))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--page", action="append", choices=PAGE_NAMES, help="default: all")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a machine that is busy")
    options = parser.parse_args()
    clock = time.process_time if options.cpu else time.perf_counter
    st.config.set_option("server.address", "127.0.0.1")
    logging.disable(logging.WARNING)  # AppTest warns at every touch of its state
    app = start()
    corpus = CorpusSettings(paths=tuple(map(str, multi30k_files())))
    app.session_state["visitor"].load(corpus, partial(open_corpus, corpus))
    finish_work(go_to(app, "corpus"))
    held = app.session_state["visitor"].pipe  # keeps its training in the cache
    budget = {"batch_size": None, "max_tokens": 4096, "order": "bucket"}
    scenes = {
        "opening": {},
        "8k, bucketed": {"tokenizer": {"vocab_size": 8000}, "batching": budget},
    }

    screens = [
        (page, tab) for page in options.page or PAGE_NAMES for tab in ("", *TABS.get(page, ()))
    ]
    slowest = 0.0
    jobs: defaultdict[str, list[float]] = defaultdict(list)
    print(f"{len(held.corpus):,} pairs\n{'settings':14}{'page or tab':20}moves  median  slowest")
    for scene, settings in scenes.items():
        for page, tab in screens:
            results = list(moves(app, page, tab, settings, clock))
            name, worst, _ = max(results, key=lambda result: result[1])
            median = statistics.median(result[1] for result in results)
            figures = f"{len(results):5}{median * 1e3:5.0f} ms{worst * 1e3:6.0f} ms"
            print(f"{scene:14}{tab or page:20}{figures}  {name}")
            slowest = max(slowest, worst)
            for name, _, seconds in results:
                jobs[name] += [seconds] * (seconds > 0)
    for name, times in jobs.items():
        if times:
            print(f"{name} answers with a progress bar, and trains for up to {max(times):.1f} s")
    print(f"Slowest answer {slowest * 1e3:.0f} ms; the target is {TARGET * 1e3:.0f} ms")
    raise SystemExit(slowest > TARGET)


if __name__ == "__main__":
    main()
