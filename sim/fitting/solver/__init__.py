"""Fits a model's parameters to measurements, and samples their posterior."""
