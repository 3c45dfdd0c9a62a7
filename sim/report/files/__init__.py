"""Results and pages on disk: reading them back, and writing them."""
