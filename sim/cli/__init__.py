"""The `sim` command."""

from sim.cli.frame import main

__all__ = ["main"]
