"""Kubernetes objects and Helm values, and the draft of an experiment that they fill in."""
