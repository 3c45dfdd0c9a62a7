"""Fission's settings."""

from sim.schema.base import Settings


class FissionFunction(Settings):
    """A Function and its Environment."""


class Fission(Settings):
    """The router and the executor."""
