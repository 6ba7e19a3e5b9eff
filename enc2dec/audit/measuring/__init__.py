"""Text as numbers, so that a rule can pass over nearly every line without reading it.

characters.py   a code point -> its kinds
measures.py     one side's lines -> a few numbers for each
evidence.py     one shard's text and measures, for the checks that judge a pair alone
ledger.py       36 bytes for every pair of the corpus, for the checks that compare pairs
"""
