"""A corpus too large to hold, or a pack. The pages work on a sample while a pass reads it all.

samples.py, counting.py   what runs in a job: opening on a sample, and the pass
source.py, scratch.py     what the server keeps of one such corpus
holding.py                which of them a visitor has open
panels.py                 what is drawn
"""
