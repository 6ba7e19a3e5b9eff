"""Byte-pair encoding: start from characters, and keep merging the most frequent adjacent pair.

Read `reference.py` first. It is the whole algorithm, and the oracle for the fast `trainer.py`.
"""
