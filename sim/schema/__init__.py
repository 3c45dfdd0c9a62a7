"""Frozen models of the files and results, and their units."""
