"""Knative Serving: its activator, autoscaler, manifests and patches."""
