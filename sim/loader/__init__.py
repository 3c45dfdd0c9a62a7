"""From files to one resolved experiment."""

from sim.loader.checks.measurements import observed_series
from sim.loader.checks.questions import at_settings
from sim.loader.loading import from_mapping, load, warnings_of
from sim.loader.merge.catalog import bundled_files
from sim.loader.merge.origins import guesses_for, inputs, is_assumed, model_used, origin
from sim.loader.merge.overrides import apply, locate, parse_settings, setting, sweep_points

__all__ = [
    "apply",
    "at_settings",
    "bundled_files",
    "from_mapping",
    "guesses_for",
    "inputs",
    "is_assumed",
    "load",
    "locate",
    "model_used",
    "observed_series",
    "origin",
    "parse_settings",
    "setting",
    "sweep_points",
    "warnings_of",
]
