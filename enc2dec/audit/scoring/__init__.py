"""What a corpus can teach about itself: which pairs translate, in what language, on which line.

Start with `evidence.py`. Everything here is a heuristic, and works on whole arrays.
"""
