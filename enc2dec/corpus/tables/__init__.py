"""From cells to pairs.

separators.py, quoting.py, sheets.py   what parts the cells, and which table is meant
rows.py     rows -> a table (table.py), below the title and headings that header.py finds
labels.py   what a heading means, with the spellings of languages.py
pairing.py  a table -> sides, in the columns that columns.py chooses
"""
