"""Counting, BPE training and BPE encoding as tensor code, for a GPU.

The CPU path walks through the text. A GPU is slow at that, and quick at doing one thing to a
million cells, so here each loop becomes a comparison, a sort, a running sum or a gather.

Read `rows.py` first. Then `borders.py` and `counting.py` make the word table, `pairs.py`,
`ranking.py` and `training.py` learn the merges, and `encoding.py` applies them. Only whole numbers
are used, so the results equal the CPU path's exactly.
"""
