"""Checks of the set-up, and a probe of whether a board still answers as its spider expects."""
