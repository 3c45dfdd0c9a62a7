"""Knative's control plane: the autoscaler, the choice of mode, and the discovery of pods."""
