"""The Corpus page.

loading.py, reading_options.py   the ways to bring a corpus, and to say how it is read
attempts.py, picker.py           one try at loading, and the question that its file may raise
overview.py                      what is said of its lengths
"""
