"""Small models, and corpora of chosen lengths, for the planner's tests."""

from enc2dec import Config, Corpus, Pipeline
from enc2dec.planning.curve import capacity_for

MICRO = {"d_model": 16, "heads": 2, "encoder_layers": 1, "decoder_layers": 1, "d_ff": 32}


def pipe_of(lengths, model=MICRO, device="cpu", **batching):
    """One character is one token, so a pair (s, t) fills s and t + 1 cells."""
    corpus = Corpus.from_pairs([("a" * src, "b" * trg) for src, trg in lengths])
    sections = {"model": model, "batching": batching, "memory": {"device": device}}
    return Pipeline(Config(tokenizer={"kind": "char"}, **sections), corpus=corpus)


def room_for(pipe, rows, src_len, trg_len):
    """The pipeline with exactly the tensor bytes of one shape, on a device that has more."""
    room = int(pipe.cost.peak(rows, src_len, trg_len))
    return pipe.replace(batching={"max_memory": room}, memory={"capacity": "1024GiB"})


def device_for(pipe, rows, src_len, trg_len):
    return capacity_for(pipe.cost, int(pipe.cost.peak(rows, src_len, trg_len)))
