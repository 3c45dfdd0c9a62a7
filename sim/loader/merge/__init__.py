"""Lays an experiment over its models, and keeps track of where each value came from."""
