"""A reader for each load generator."""
