"""Questions asked of a pipeline. Each answer is a frozen record, for pages and commands.

about           files
one pair        journey.py
tokenizers      lengths.py, coverage.py, comparison.py
BPE's size      curve.py, sizes.py, suggestion.py
BPE's trainer   ties.py, lazy_trainer.py, lazy_run.py
length limits   ledger.py, limits.py, limit_map.py
memory          growth.py, overflow.py
"""
