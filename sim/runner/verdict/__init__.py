"""The one definition of "holds", which `run`, `capacity`, `plan` and `compare` all use.

An experiment holds if it meets its thresholds, loses little work, has no queue that keeps growing, and
goes on doing all three once the system's slow clocks have run out.
"""
