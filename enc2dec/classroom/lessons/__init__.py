"""Lessons: data files that lead through the pages, a step at a time.

records.py   a lesson and its steps             figures.py   the live numbers that a step may quote
reading.py   from TOML, or to a clear error     shelf.py     the built-in lessons, and a teacher's

reading.py leaves each step to steps.py, its `done` to goals.py, and single values to fields.py.
"""
