"""From ids to tensors: limits, orders, the epoch's plan, collation and loaders.

Only `batch.py`, `epochs.py`, `loader.py` and `resident.py` need torch. All the rest is NumPy, so a
page never waits for it.
"""
