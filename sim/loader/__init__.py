"""From files to one resolved experiment."""

from sim.loader.catalog import bundled_files
from sim.loader.loading import from_mapping, load, warnings_of
from sim.loader.origins import inputs, model_used, origin
from sim.loader.overrides import apply, locate, parse_settings, setting, sweep_points
from sim.loader.questions import at_settings

__all__ = [
    "apply",
    "at_settings",
    "bundled_files",
    "from_mapping",
    "inputs",
    "load",
    "locate",
    "model_used",
    "origin",
    "parse_settings",
    "setting",
    "sweep_points",
    "warnings_of",
]
