"""Searches made of many runs."""
