"""Dotted keys, and the shape of the schema that they address."""
