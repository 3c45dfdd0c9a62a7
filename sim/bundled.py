"""Finds the models, experiments and calibration data that ship with routersim."""

from pathlib import Path
from typing import Literal


def bundled(folder: Literal["models", "experiments", "calibration"]) -> Path:
    """The folder inside an installed package, or beside the package in a checkout."""
    package = Path(__file__).absolute().parent
    installed = package / "data" / folder
    return installed if installed.is_dir() else package.parent / folder
