"""What a file may be wrapped in: compression.py, and archive.py, whose files members.py chooses."""
