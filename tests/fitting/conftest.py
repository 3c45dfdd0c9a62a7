import pytest

from sim.fitting.calibration import fit
from sim.importers.conventions import as_reported
from sim.loader import apply, from_mapping
from sim.runner import Runner
from sim.simulation import simulate


@pytest.fixture(scope="session")
def runner():
    with Runner(1) as runner:
        yield runner


@pytest.fixture(scope="session")
def measured():
    """One run of each load on the true system, on random numbers that no fit uses."""

    def measured(system, truth, loads, metrics, tool=None, **more):
        real = apply(from_mapping(system), truth)
        reports = [
            as_reported(tool, simulate(apply(real, load | {"seed": 900 + n}))) for n, load in enumerate(loads)
        ]
        return [
            {"set": load, "tool": tool, "values": {name: report[name] for name in metrics}, **more}
            for load, report in zip(loads, reports, strict=True)
        ]

    return measured


@pytest.fixture(scope="session")
def fitted(runner):
    def fitted(system, measurements, bounds=None, advise=False):
        experiment = from_mapping(system | {"measurements": measurements, "fit": bounds or {}})
        return fit(experiment, runner, advise=advise)

    return fitted
