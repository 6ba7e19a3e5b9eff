"""Tiny training runs, small enough to watch. Importing this package does not load torch."""
