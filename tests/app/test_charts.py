"""The server sends charts without Plotly's validation, so here each one gets it."""

import json

import plotly.graph_objects as go

from benchmarks.controls import TABS
from benchmarks.session import go_to, start
from enc2dec import Config, Corpus
from enc2dec.ui.wishes import Wish

CHARTS = {
    *("lengths", "coverage", "counts", "sweep", "sharing", "pair_lengths", "cut_lengths"),
    *("tradeoff", "epoch_memory", "growth", "total", "plan_curve"),
}


def without_nulls(value):
    """Plotly leaves out whatever is None or empty. A browser ignores it too."""
    if isinstance(value, list):
        return list(map(without_nulls, value))
    if not isinstance(value, dict):
        return value
    inner = {key: without_nulls(item) for key, item in value.items()}
    return {key: item for key, item in inner.items() if item not in (None, {}, [])}


def test_every_chart_is_what_plotly_would_have_made_of_it(sample):
    app, seen = start(), set()
    config = Config(
        corpus={"paths": ["few.tsv"]},
        tokenizer={"vocab_size": 400},
        batching={"batch_size": 64, "src_max": 20},
    )
    pairs = list(zip(sample.src[:64], sample.trg[:64], strict=True))
    app.session_state.visitor.wish = Wish(config, Corpus.from_pairs(pairs))
    app.session_state.candidates = ["char"]
    for page in ("tokens", "corpus", "vocabulary", "memory"):
        go_to(app, page)
        for tab in (None, *TABS.get(page, ())):
            if tab:
                app.session_state[f"{page}_tab"] = tab
                app.run()
            assert not app.exception
            for chart in app.get("plotly_chart"):
                sent = json.loads(chart.proto.spec)
                bare = json.loads(chart.proto.spec)
                del bare["layout"]["template"]  # so that Plotly has to put in its own
                assert without_nulls(sent) == without_nulls(json.loads(go.Figure(bare).to_json()))
                seen.add(chart.proto.id.rpartition("-")[2])
    assert seen == CHARTS
