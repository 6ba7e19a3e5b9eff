"""One server for many visitors.

server.py, sessions.py             getting ready, who is here, and clearing up after them
hosting.py, caps.py, folders.py    who is a guest, and what a guest may ask for and see
addresses.py                       where others can reach it
tuning.py, shortcuts.py, turns.py  making a run cheap
"""
