"""Fits and validation."""
