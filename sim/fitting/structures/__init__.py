"""Finds what limits a system, by fitting each plausible structure and comparing them."""
