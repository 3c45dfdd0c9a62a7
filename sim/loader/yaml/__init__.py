"""Reads YAML files, keeping the line of each value."""
