"""The one definition of "holds", which `run`, `capacity`, `plan` and `compare` all use.

An experiment holds if it meets its thresholds, loses little work, has no queue that keeps growing, goes on
doing all three once the system's slow clocks have run out, and recovers from a hiccup. On a calibrated model
it must do so under each structure that the model keeps.
"""
