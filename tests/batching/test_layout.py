"""Every layout against plain lists, and against torch's and transformers' own padding."""

import json
import warnings

import pytest
import torch
from hypothesis import assume, given
from hypothesis import strategies as st
from torch.nn.utils.rnn import pad_sequence

from benchmarks.session import go_to, start
from enc2dec import Config, Corpus, Enc2DecError, Pipeline, make_loader, train_tokenizer
from enc2dec.batching.collate import FIELDS
from enc2dec.charts.padding import batch_view
from enc2dec.charts.pair import journey_view, shift_view
from enc2dec.tokenization.char import CharTokenizer
from enc2dec.vocab import Vocabulary

TOK = train_tokenizer(["abcd"], kind="char")
ODD = CharTokenizer(Vocabulary({"a": 0, "b": 1, "c": 2, "d": 3, "<start>": 4, "<end>": 5}))
"""It pads with <end>, and 0 is an ordinary token."""
EVERYTHING = {"left_pad": "both", "time_major": True, "src_end": True, "pad_to_multiple_of": 4}


def cut(cells, limit, overflow, closed):
    short = cells[:limit]
    return [*short[:-1], cells[-1]] if closed and overflow == "cut-keep-end" else short


@given(
    pairs=st.lists(
        st.tuples(*[st.text("abcd", min_size=1, max_size=9)] * 2), min_size=1, max_size=9
    ),
    tok=st.sampled_from([TOK, ODD]),
    settings=st.fixed_dictionaries(
        {
            "src_max": st.none() | st.integers(1, 9),
            "trg_max": st.none() | st.integers(1, 9),
            "overflow": st.sampled_from(["cut", "cut-keep-end"]),
            "order": st.sampled_from(["file", "shuffle", "sorted", "bucket"]),
            "max_tokens": st.none() | st.integers(8, 40),
            "pad_to_multiple_of": st.none() | st.integers(1, 8),
            "left_pad": st.sampled_from(["none", "src", "trg", "both"]),
            "time_major": st.booleans(),
            "src_end": st.booleans(),
        }
    ),
)
def test_any_layout_equals_pad_sequence_on_every_path(pairs, tok, settings):
    pipe = Pipeline(
        Config(batching=settings), corpus=Corpus.from_pairs(pairs), src_tok=tok, trg_tok=tok
    )
    how, end, multiple = pipe.config.batching, tok.eos_index, settings["pad_to_multiple_of"] or 1
    pad = end if tok.padding_index is None else tok.padding_index

    def rows_of(src, trg):
        src = cut(tok.encode(src, with_eos=how.src_end), how.src_max, how.overflow, how.src_end)
        out = cut(tok.encode(trg, with_eos=True), how.trg_max, how.overflow, True)
        return {"src": src, "trg_in": [tok.bos_index, *out[:-1]], "trg_out": out}

    def width_of(rows, side):
        return min(
            -(-max(map(len, rows)) // multiple) * multiple, getattr(how, f"{side}_max") or 99
        )

    def laid_out(rows, side, fill):
        left = "left" if how.left_pad in (side, "both") else "right"
        lists = [torch.tensor(row) for row in [*rows, [0] * width_of(rows, side)]]
        cells = pad_sequence(lists, batch_first=True, padding_value=fill, padding_side=left)[:-1]
        return cells.T if how.time_major else cells

    wanted = [rows_of(*pair) for pair in pairs]
    widths = [max(width_of([row], name[:3]) for name, row in rows.items()) for rows in wanted]
    fitting = [row for row, width in enumerate(widths) if width <= (how.max_tokens or 99)]
    assume(fitting)
    with warnings.catch_warnings(action="ignore"):
        both = zip(pipe.loader(), pipe.loader(resident=True), strict=True)
    seen, pads = [], 0
    for number, (batch, resident) in enumerate(both):
        arrays, indices = pipe.batch(number), batch.indices.tolist()
        for name in ("src", "trg_in", "trg_out"):
            side, rows = name[:3], [wanted[row][name] for row in indices]
            mask = laid_out([[1] * len(row) for row in rows], side, 0).bool()
            assert torch.equal(getattr(batch, name), laid_out(rows, side, pad))
            assert torch.equal(getattr(batch, f"{side}_mask"), mask)
            assert getattr(arrays, f"{side}_mask").tolist() == mask.tolist()
            assert mask.numel() <= (how.max_tokens or 9999)
        for name in FIELDS:
            host, other = getattr(batch, name), getattr(resident, name)
            assert host.tolist() == other.tolist() == getattr(arrays, name).tolist()
            assert {(t.dtype, t.is_contiguous()) for t in (host, other)} == {(torch.int64, True)}
        assert batch.layout == resident.layout == batch.to("meta").layout
        plain = batch.batch_first
        assert pipe.plan().shape(number) == (*plain.src.shape, plain.trg_in.shape[1])
        seen, pads = seen + indices, pads + (~batch.src_mask).sum() + (~batch.trg_mask).sum()
    assert sorted(seen) == fitting
    assert pads == pipe.plan().pad_cells.sum()


def test_a_limit_that_is_no_multiple_wins_and_says_so():
    corpus, options = Corpus.from_pairs([("a", "a"), ("a" * 10, "a")]), {"pad_to_multiple_of": 8}
    loader = make_loader(corpus, TOK, TOK, 1, src_max=10, order="file", **options)
    assert [batch.src.shape[1] for batch in loader] == [8, 10]
    assert loader.notes == (
        "src_max 10 is no multiple of 8, and the limit wins: it is the width of 1 batch.",
    )


def test_src_end_is_added_once_and_only_if_there_is_one():
    corpus = Corpus.from_pairs([("ab", "a")] * 9)
    pipe = Pipeline(
        Config(batching={"document_tokens": 7}), corpus=corpus, src_tok=TOK, trg_tok=TOK
    )
    assert pipe.batch(0).src.tolist()[0].count(2) == 0
    closed = pipe.replace(batching={"src_end": True}).batch(0)
    assert closed.src.shape[1] == 7
    assert (closed.src == 2).sum(axis=1).tolist() == [1] * len(closed.src)
    with pytest.raises(Enc2DecError, match="source vocabulary lacks <end>"):
        make_loader(
            corpus, CharTokenizer(Vocabulary({"<pad>": 0, "a": 1, "b": 2})), TOK, src_end=True
        )


def test_the_views_draw_the_loaders_cells():
    corpus, config = Corpus.from_pairs([("a", "b"), ("abcd", "abcda")]), Config(batching=EVERYTHING)
    pipe = Pipeline(
        config.replace(batching={"order": "file"}), corpus=corpus, src_tok=TOK, trg_tok=TOK
    )
    (batch,), journey = pipe.loader(), pipe.follow_line(1)
    shift, home = (view(journey, TOK, TOK).data for view in (shift_view, journey_view))
    assert shift["masks"]["loss"] == batch.trg_mask.T.int().tolist()
    for grid in (batch_view(pipe, 0).data["src"], home["tensors"]["src"], shift["tensors"]["src"]):
        assert (grid["ids"], grid["time_major"]) == (batch.src.T.tolist(), True)
        assert grid["leading"] == [6, 3]
    assert pipe.follow("a", "b").batch.src[0].tolist() == batch.src[:, 0].tolist()


def test_a_row_far_to_the_right_is_still_stepped_through():
    corpus = Corpus.from_pairs([("a", "b"), ("a" * 300, "b" * 200)])
    pipe = Pipeline(
        Config(batching={"left_pad": "both", "order": "file"}),
        corpus=corpus,
        src_tok=TOK,
        trg_tok=TOK,
    )
    masks = shift_view(pipe.follow_line(1), TOK, TOK).data["masks"]
    assert (masks["padding"][0][-2:], masks["loss"][0][-3:]) == ([0, 1], [0, 1, 1])


def test_the_padding_pages_controls_change_the_batch_and_refuse_a_missing_device():
    app = go_to(start(), "padding")
    app.select_slider(key="batching.pad_to_multiple_of").set_value(8).run()
    app.selectbox(key="batching.left_pad").set_value("src").run()
    app.toggle(key="batching.src_end").set_value(True).run()
    app.selectbox(key="gather_on").set_value("auto").run()
    you = app.session_state.visitor
    drawn = json.loads(app.get("bidi_component")[2].proto.bytes)["src"]["ids"]
    assert drawn == next(iter(you.pipe.loader())).src.tolist()
    assert (len(drawn[0]) % 8, {row[-1] for row in drawn}) == (0, {2})

    missing = "cuda" if torch.backends.mps.is_available() else "mps"
    app.selectbox(key="gather_on").set_value(missing).run()
    assert f"finds no device {missing}" in str(you.error)
    assert app.selectbox(key="gather_on").value == "auto"


def test_the_commands_print_the_loaders_cells(cli, tmp_path):
    (path := tmp_path / "pairs.tsv").write_text("a\tb\nabcd\tabcda\n")
    flags = "--kind char --order file --left-pad both --time-major --src-end --pad-to-multiple-of 4"
    config = Config(corpus={"paths": [path]}, tokenizer={"kind": "char"}, batching=EVERYTHING)
    (batch,) = Pipeline(config.replace(batching={"order": "file"})).loader()

    def run(command, *more):
        return json.loads(cli(command, path, *flags.split(), "--json", *more)[1])

    for device in ("cpu", "auto"):
        printed = run("batches", "--batch", 0, "--device", device)
        assert all(printed[name] == getattr(batch, name).tolist() for name in FIELDS)
    assert run("batches")["batches"][0]["padding_share"] == 1 - (2 + 5 + 2 + 6) / 32
    assert run("show")["shown"][0]["encoder_input"] == batch.src[-2:, 0].tolist()
    for command in ("batches", "show"):
        status, _, error = cli(command, path, "--device", "cuda:63")
        assert (status, "finds no device cuda:63" in error) == (2, True)
