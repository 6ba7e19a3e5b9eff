"""What a corpus can teach about itself: which pairs translate, in what language, on which line.

Everything here is a heuristic, and works on whole arrays (arrays.py). Start with `judge.py`.

Is it a translation?   letters.py -> stems.py -> links.py -> lexicon.py, and lengths.py.
                       pair_model.py adds the two, for the lines of a passage.py.
Is it in step?         alignment.py learns that model and finds slips/ in turns, in stretches.py.
Is it bad enough?      unrelated.py compares it with lines that are paired at random.
Is it this language?   language.py -> spelling.py -> strays.py

findings.py puts the answers into words.
"""
