"""One package for each platform. Other code reaches them only through `plugin_for`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sim.platforms.base import Plugin


def plugin_for(platform: str) -> "Plugin":
    """The plugin of one of `sim.schema.platforms.NAMES`, imported on first use."""
    plugin: Plugin = import_module(f"{__name__}.{platform.replace('-', '_')}.plugin").PLUGIN
    return plugin
