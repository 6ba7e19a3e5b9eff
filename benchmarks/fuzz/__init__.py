"""Feed the parsers damaged input: `python -m benchmarks.fuzz [NAME ...] --seconds N`.

Every input must give a result or an Enc2DecError, within the limits of running.py. It needs Linux.

target.py     what a parser must provide to be fuzzed
corpora.py, tokenizers.py, batches.py, documents.py   the targets, with their sound inputs
mutation.py   damage to bytes and text; trees.py, to JSON and TOML values
running.py    the inputs of one seed, in a process that may die
"""
