"""A result's points, arranged as series and tables."""
