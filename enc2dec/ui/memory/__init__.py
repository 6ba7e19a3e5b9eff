"""The tabs of the memory page, and the controls that they share."""
