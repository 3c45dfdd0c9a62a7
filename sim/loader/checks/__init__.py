"""Checks of a merged experiment: its sweeps, measurements, and keys that have no effect."""
