"""Tokenizers made by other tools: one file per format, and one row for each in `formats.py`."""
