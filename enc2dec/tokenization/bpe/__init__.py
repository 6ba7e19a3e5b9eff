"""Byte-pair encoding: start from characters, and keep merging the most frequent adjacent pair.

Each step has a readable form, which is also the oracle for its fast one. Read the left column.

    step              readable                fast
    text to words     splitting.py            scanning.py, chunks.py, borders.py, numbering.py
    words to symbols  spelling.spell_word     spelling.spell
    learning merges   reference.py, ties.py   trainer.py, merging.py, ranking.py
    applying merges   encoder.py              bulk.py

`recipe.py` runs the steps in turn, `trace.py` is their record, and `tokenizer.py` is the result.
"""
