"""Fission: its router, executor, manifests and patches."""
