import json
import os

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from sim.cli import main

settings.register_profile(
    "repeatable", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")

SIMULATING = ("run", "calibrate", "capacity", "plan", "compare", "validate")


def pytest_configure(config):
    """Container images often forbid bytecode files. Each child process would then compile all it imports."""
    if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
        os.environ["PYTHONPYCACHEPREFIX"] = str(config.rootpath / ".bytecode_cache")


@pytest.fixture(scope="session", autouse=True)
def _examples_ignore_the_source():
    """Hypothesis also draws constants from the imported modules, so any edit or order would change them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(providers, "_get_local_constants", providers.Constants)
        yield


@pytest.fixture
def sim(tmp_path, tmp_path_factory, monkeypatch, capsys):
    """Runs a command line in a scratch folder, on one core, and gives its status, stdout and stderr.

    Each keyword is written as an experiment file first: `e={...}` becomes e.yaml.
    """
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROUTERSIM_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("COLUMNS", "200")

    def sim(*words, **files):
        for name, content in files.items():
            (tmp_path / f"{name}.yaml").write_text(json.dumps(content, indent=1))
        is_local = words[0] in SIMULATING and not {"--jobs", "-j", "--scheduler"}.intersection(words)
        with pytest.raises(SystemExit) as stop:
            main([*map(str, words), *(["--jobs", "1"] if is_local else [])])
        return stop.value.code or 0, *capsys.readouterr()

    return sim
