"""Knative's settings."""

from sim.schema.base import Settings


class KnativeRevision(Settings):
    """A revision's fields and autoscaling annotations."""


class Knative(Settings):
    """The activator and the `config-autoscaler` ConfigMap."""
