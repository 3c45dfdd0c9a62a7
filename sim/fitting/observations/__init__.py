"""Measured values, and the same values read from simulated runs."""
