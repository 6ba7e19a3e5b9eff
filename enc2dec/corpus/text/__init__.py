"""From bytes to lines.

decoding.py  bytes -> text, in an encoding that guessing.py may have to find
lines.py     text -> lines, with the notes of line_notes.py
document.py  all three views of one file, each made when a format asks for it
"""
