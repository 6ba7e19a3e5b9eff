"""The parts of the Tokens, Vocabulary and Merges pages, and the sidebar's tokenizer.

training.py, bringing.py           the controls for one that is trained here, or brought
candidates.py, comparison_tabs.py  several side by side
sweeps.py, sweep_tabs.py           every size, and one vocabulary against two
replays.py                         what Merges can replay
"""
