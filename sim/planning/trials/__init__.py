"""What both searches are made of: simulating one variant of an experiment and judging it."""
