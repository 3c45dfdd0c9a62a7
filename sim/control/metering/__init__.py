"""Turns a run's counters into metrics, a timeline and findings."""
