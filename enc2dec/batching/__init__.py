"""From ids to tensors. Read the files in the order that a pair meets them:

    sequences.py             its ids, and the markers that its tokenizers ask for
    limits.py, fit.py        what the length limits leave of it
    orders.py, budget.py     its place in the epoch, and where each batch ends
    plan.py                  all of that for a whole epoch, from lengths alone
    rows.py, collate.py      the shift, and then the padding
    batch.py, loader.py      tensors, masks and the DataLoader

The plan and the padding are NumPy, so a page never waits for torch.
"""
