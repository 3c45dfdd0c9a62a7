"""Scores the bundled models against recorded results."""
