"""A discrete-event simulator of Fission router and Knative activator capacity.

    import sim

    result = sim.run(sim.load("idle-pool", set={"proxy.replicas": 2}))

The names here are the public API. Each is imported on first use, so that `sim --help` is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from sim.version import VERSION as __version__

__all__ = ["Experiment", "InputError", "Result", "Simulation", "__version__", "load", "run"]

if TYPE_CHECKING:
    from sim.loader import load
    from sim.runner import run
    from sim.schema.errors import InputError
    from sim.schema.experiment import Experiment
    from sim.schema.result import Result
    from sim.simulation import Simulation
else:
    _HOMES = {
        "Experiment": "sim.schema.experiment",
        "InputError": "sim.schema.errors",
        "Result": "sim.schema.result",
        "Simulation": "sim.simulation",
        "load": "sim.loader",
        "run": "sim.runner",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'sim' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return __all__
