"""A discrete-event simulator of Fission router and Knative activator capacity.

    import sim

    result = sim.run("idle-pool", set={"proxy.replicas": 2})

The names here are the public API. Each is imported on first use, so that `sim --help` is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from sim.version import VERSION as __version__

__all__ = [
    "Calibration",
    "Capacity",
    "Comparison",
    "Experiment",
    "InputError",
    "Plan",
    "Result",
    "Simulation",
    "__version__",
    "calibrate",
    "capacity",
    "compare",
    "load",
    "plan",
    "run",
]

if TYPE_CHECKING:
    from sim.api.commands import calibrate, capacity, compare, plan, run
    from sim.api.results import Calibration, Capacity, Comparison, Plan, Result
    from sim.loader import load
    from sim.schema.errors import InputError
    from sim.schema.experiment import Experiment
    from sim.simulation import Simulation
else:
    _HOMES = {
        **dict.fromkeys(("calibrate", "capacity", "compare", "plan", "run"), "sim.api.commands"),
        **dict.fromkeys(("Calibration", "Capacity", "Comparison", "Plan", "Result"), "sim.api.results"),
        "Experiment": "sim.schema.experiment",
        "InputError": "sim.schema.errors",
        "Simulation": "sim.simulation",
        "load": "sim.loader",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'sim' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return __all__
