"""One function a fault: it takes a `Subject`, and returns what it has `Seen`, or None.

A function's name is its fault's code. `checks/faults/` has the order, the symptom and the fix.
"""
