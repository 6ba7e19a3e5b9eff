"""What is wrong with a corpus, and where."""
