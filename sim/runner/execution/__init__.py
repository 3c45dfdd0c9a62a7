"""Runs simulations on local processes or a cluster, and keeps finished ones on disk."""
