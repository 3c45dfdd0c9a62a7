"""Kubernetes objects and Helm values, and the settings that they state."""
