"""Fits costs to measurements, and scores the product against recorded results."""
