import pytest
from ruamel.yaml import YAML

from sim.cli import main
from sim.fitting.solver.fitting import fit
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


@pytest.fixture
def sim(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder, and gives its status, stdout and stderr. Keywords become files."""
    monkeypatch.chdir(tmp_path)

    def sim(*words, **files):
        for name, data in files.items():
            YAML().dump(data, tmp_path / f"{name}.yaml")
        with pytest.raises(SystemExit) as stop:
            main([*words, "--jobs", "1"])
        return stop.value.code, *capsys.readouterr()

    return sim
