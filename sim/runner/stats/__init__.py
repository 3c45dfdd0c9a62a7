"""From the outcomes of replications to estimates with intervals."""
