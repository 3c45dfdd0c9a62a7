"""Phrases and sections that several pages share."""
