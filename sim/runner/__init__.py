"""From an experiment to a result with intervals."""
