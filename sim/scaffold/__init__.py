"""`sim init` and `sim import`: from a user's files to an experiment."""
