"""The checks that need no learning. Start with `table.py`.

check.py        what a row of that table is, and what its function returns
text.py         checks of one side. Most ask whether one of repairs.py would change the line
pairs.py        checks of two sides, or of a pair against the others (numbers.py)
overlap.py      checks against held-out sets
tokenizer.py    checks of what the tokenizers and the limits lose
survey.py       runs the checks of lines on every shard, and merges their hits
"""
