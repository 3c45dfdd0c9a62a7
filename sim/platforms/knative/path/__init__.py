"""Knative's activator, and the measuring of the load that its autoscaler reads."""

from sim.compiled import hide_unusable_extensions

hide_unusable_extensions()
