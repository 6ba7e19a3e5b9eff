"""The memory of any model, from running it on fake tensors. These modules load torch."""
