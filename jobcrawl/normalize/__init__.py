"""Turns what boards write into one vocabulary. Nothing here raises on an odd value: it is unknown."""
