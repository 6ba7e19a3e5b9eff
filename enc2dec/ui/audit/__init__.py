"""The Audit page.

bench.py            what a visitor is auditing, and getting its report
jobs.py             what runs in a job
bar.py              the choices above the tabs
tabs.py, clean.py   what is drawn
"""
