"""Loads as curves over time, and the runs that are derived from an experiment by changing its loads."""
