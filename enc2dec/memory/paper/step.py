"""The forward and backward pass of each built-in model, as `enc2dec.models` has them."""

from functools import lru_cache, partial

from enc2dec.memory.paper import layers
from enc2dec.memory.paper.attention import Attention
from enc2dec.memory.paper.layers import activation, add, dropout, embed, layer_norm, linear
from enc2dec.memory.paper.recurrent import unroll
from enc2dec.memory.paper.tape import BOOL, B, Paper, S, Size, T, Tape
from enc2dec.memory.spec import ModelSpec
from enc2dec.memory.timeline import Timeline
from enc2dec.memory.update import whole_step


@lru_cache(maxsize=128)
def paper_step(spec: ModelSpec, device: str, ones: frozenset[str]) -> Timeline:
    tape = Tape(cuda=device == "cuda", half=spec.precision != "fp32", ones=ones)
    loss = layers.cross_entropy(layers.as_float(_logits(tape, spec)), B * T)
    tape.autocast_cache.clear()
    tape.backward(loss)
    passes = Timeline.of(tape.changes, device)
    tape.close()
    return whole_step(passes, tape.parameters, [], spec.optimiser, device)


def _logits(tape: Tape, spec: ModelSpec) -> Paper:
    d, vocabulary = spec.d_model, spec.trg_vocab_size
    _masks = [tape.new(size, BOOL, "attention") for size in (B * S, B * T, T * T)]
    src_table, trg_table = tape.parameter(spec.src_vocab_size * d), tape.parameter(vocabulary * d)
    states = (_gru if spec.arch == "gru" else _transformer)(tape, spec, src_table, trg_table)
    weight = trg_table if spec.tied_embeddings else tape.parameter(vocabulary * d)
    bias = tape.parameter(vocabulary)
    return layers.project(states, B * T * vocabulary, weight, bias, part="logits")


def _transformer(tape: Tape, spec: ModelSpec, src_table: Paper, trg_table: Paper) -> Paper:
    d, drop = spec.d_model, partial(dropout, probability=spec.dropout)

    def residual(x: Paper, branch: Paper, cells: Size) -> Paper:
        branch = drop(branch)
        branch = add(x, branch)
        return layer_norm(branch, cells, d)

    def feed_forward(x: Paper, cells: Size) -> Paper:
        hidden = drop(activation(linear(x, cells, d, spec.d_ff)))
        return residual(x, linear(hidden, cells, spec.d_ff, d), cells)

    def encoder_layer(x: Paper) -> Paper:
        x = residual(x, Attention(tape, spec, S, S)(x), B * S)
        return feed_forward(x, B * S)

    def decoder_layer(x: Paper) -> Paper:
        x = residual(x, Attention(tape, spec, T, T, causal=True)(x), B * T)
        x = residual(x, Attention(tape, spec, T, S)(x, memory), B * T)
        return feed_forward(x, B * T)

    src = drop(layers.contiguous(embed(src_table, B * S, d)))  # adding positions acts as a copy
    trg = drop(layers.contiguous(embed(trg_table, B * T, d)))
    memory, states = src, trg
    for _ in range(spec.encoder_layers):
        memory = encoder_layer(memory)
    memory = layer_norm(memory, B * S, d, copy=not tape.is_one(B, S))
    for _ in range(spec.decoder_layers):
        states = decoder_layer(states)
    return layer_norm(states, B * T, d)


def _gru(tape: Tape, spec: ModelSpec, src_table: Paper, trg_table: Paper) -> Paper:
    d, drop = spec.d_model, partial(dropout, probability=spec.dropout)
    memory = embed(src_table, B * S, d)
    for _ in range(spec.encoder_layers):
        memory = unroll(drop(memory), S, d)
    states = embed(trg_table, B * T, d)
    for _ in range(spec.decoder_layers):
        states = unroll(drop(states), T, d, memory)
    context = Attention(tape, spec, T, S, batch_first=False)(states, memory)
    states = linear(layers.cat(states, context), B * T, 2 * d, d)
    states = activation(layers.reordered(states))
    return drop(states) if tape.is_one(B, T) else layers.contiguous(drop(states))
