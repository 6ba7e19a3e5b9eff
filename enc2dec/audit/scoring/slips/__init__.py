"""Where the two sides are out of step.

rough.py        a first guess, from the rhythm of long and short lines
candidates.py   the other targets that are worth comparing with a source
chain.py        the best path through those matches
runs.py         that path as runs of one offset, and which of them to believe
uneven.py       where files of unequal length part, with parting.py for when no run shows it
"""
