"""The caches that visitors share: their bounds, and how they weigh what they hold."""

import gc
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from threading import Barrier

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enc2dec import Config, Corpus, Pipeline
from enc2dec.stages import Stages
from enc2dec.ui.work import cache
from enc2dec.ui.work.footprint import parts

KIB = 1024


@dataclass(eq=False)
class Result:
    own: np.ndarray
    shared: np.ndarray


@settings(max_examples=30)
@given(st.lists(st.integers(0, 19), max_size=60))
def test_what_a_cache_keeps_alive_stays_within_its_bytes_and_its_count(keys):
    shared, made = np.zeros(300 * KIB, np.uint8), {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cache, "is_local", lambda: True)
        patch.setattr(cache, "_spare_bytes", lambda: 1000 * KIB)
        kept = cache.Cache(recent=8, share=1)
        for key in keys:
            made[key] = key * 20 * KIB
            kept.get(key, lambda key=key: Result(np.zeros(made[key], np.uint8), shared))
            alive = [other for other in made if kept.find(other)]
            assert key in alive
            assert len(alive) <= 8
            held = shared.nbytes + sum(made[other] for other in alive)
            assert held <= kept.bytes <= min(1000 * KIB, held + 20 * KIB)


@pytest.mark.parametrize("kind", ["word", "char"])
def test_a_footprint_is_close_to_what_python_allocated(kind, sample):
    def make(count):
        pairs = [(f"{n} {pair.src}", f"{n} {pair.trg}") for n, pair in enumerate(sample)][:count]
        pipe = Pipeline(Config(tokenizer={"kind": kind}), corpus=Corpus.from_pairs(pairs))
        pipe.plan()
        return pipe

    earlier = make(150)  # imports, compiled patterns and the shared cost model are not its doing
    known = parts(earlier)
    tracemalloc.start()
    pipe = make(150)
    weighed = sum(parts(pipe, known).values())  # first, since weighing keeps notes of its own
    gc.collect()
    with_it = tracemalloc.get_traced_memory()[0]
    del pipe
    gc.collect()
    freed = with_it - tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert 0.6 < weighed / freed < 1.6


def test_those_who_ask_at_once_share_one_making():
    stages, together, makings = Stages(), Barrier(8), []

    def make():
        makings.append(np.sort(np.random.default_rng(0).random(10**6)))  # it lets go of the GIL
        return makings[-1]

    def ask(_):
        together.wait()
        return stages.get("key", make)

    with ThreadPoolExecutor(8) as threads:
        assert len({id(result) for result in threads.map(ask, range(8))}) == len(makings) == 1
