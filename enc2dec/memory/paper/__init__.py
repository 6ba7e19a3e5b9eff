"""A training step on paper: tensors that have a size but no contents, and no need of torch.

`tape` is a small autograd that notes each allocation and release. `layers`, `attention` and
`recurrent` allocate what PyTorch's operations do, and `step` follows `enc2dec.models` line by line.
"""
