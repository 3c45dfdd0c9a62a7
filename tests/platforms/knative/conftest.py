import pytest

from sim.loader import from_mapping
from sim.simulation import simulate


@pytest.fixture
def run():
    """One replication on a release model, with its timeline. `revision` is `function.knative`."""

    def run(revision, load, function=None, model="knative-1.23", replication=0, **sections):
        function = {"serviceTime": "100ms", "knative": revision, **(function or {})}
        experiment = from_mapping({"model": model, "function": function, "load": load, **sections})
        return simulate(experiment, replication, timeline=True)

    return run


@pytest.fixture
def fixed():
    """A revision with this many pods and the activator always in its path."""
    return lambda pods, concurrency, **more: {
        "containerConcurrency": concurrency,
        "min-scale": pods,
        "max-scale": pods,
        "target-burst-capacity": -1,
        **more,
    }
