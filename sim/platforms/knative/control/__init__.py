"""Knative's control plane: the autoscaler, the choice of mode, and the discovery of pods."""

from sim.compiled import hide_unusable_extensions

hide_unusable_extensions()
