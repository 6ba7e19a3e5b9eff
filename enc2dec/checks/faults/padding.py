"""Faults in padding and masks, and cells that teach nothing."""

from enc2dec.checks.faults.row import OUT, SHAPE, SHIFT, Fault
from enc2dec.checks.rules import ids, masks

FAULTS = (
    Fault(
        ids.padding_in_loss,
        "error",
        "The loss looks better than it is, as padding is easy. With much of it, learning slows.",
        "Give the loss the pad as its ignore_index, or write -100 over the labels' padding.",
        OUT,
        ("end-not-scored", "reversed-shift"),
    ),
    Fault(
        ids.padding_inside,
        "error",
        "Lengths and masks no longer agree, and tokens are lost or sit at shifting positions.",
        "Add markers and join pieces first, and pad last. See that no word has the pad's id.",
    ),
    Fault(
        masks.mask_shape,
        "error",
        "Attention raises an error, or broadcasts the mask over the wrong cells.",
        "Make each mask from the tensor that it is used with, after shifting and cutting.",
        unless=SHAPE,
    ),
    Fault(
        masks.mask_inverted,
        "error",
        "The model sees only padding. Rows without any give NaN, and the rest ignore their input.",
        "Negate it. True means ignore in nn.Transformer, but keep in transformers and in "
        "scaled_dot_product_attention. Tell the check which with true_means.",
        unless=SHAPE,
    ),
    Fault(
        masks.masked_row,
        "error",
        "A softmax over nothing is NaN, which spreads to every weight.",
        "Leave each row a cell to look at. A causal mask lets a step see itself.",
        unless=SHAPE,
    ),
    Fault(
        masks.mask_mismatch,
        "error",
        "Nothing shows in training, but a sentence's output depends on how much padding it gets.",
        "Make the mask from the lengths of this batch, after adding markers, cutting and sorting.",
        unless=(*SHIFT, "pad-is-end", "missing-end", "end-not-scored"),
    ),
    Fault(
        masks.length_mismatch,
        "error",
        "Packing or masking by these lengths drops real tokens, or reads padding.",
        "Measure lengths after adding markers and cutting, and sort them with their rows.",
        ("src", "src_lengths"),
    ),
    Fault(
        masks.causal_leak,
        "error",
        "The loss drops to almost 0, as each step reads its answer. Generation has none to read.",
        "Hide everything above the diagonal: torch.ones(n, n).triu(1).bool() for nn.Transformer, "
        "or .tril().bool() where True means keep.",
        ("causal_mask",),
    ),
    Fault(
        ids.unk_flood,
        "warning",
        "The loss looks good, as <unk> is easy to guess, and the output is full of it.",
        "Use the vocabulary of this side, with the same casing and splitting, or use subwords.",
    ),
    Fault(
        ids.heavy_padding,
        "note",
        "Most of the time and memory of each step goes on cells that teach nothing.",
        "Pad to the longest row of each batch, and batch rows of similar length together.",
        unless=("empty-row",),
    ),
)
