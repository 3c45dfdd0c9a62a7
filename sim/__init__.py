"""A discrete-event simulator of Fission router and Knative activator capacity."""

from sim.version import VERSION as __version__

__all__ = ["__version__"]
