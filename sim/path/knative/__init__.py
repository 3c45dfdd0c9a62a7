"""Knative's activator, and the measuring of the load that its autoscaler reads."""
