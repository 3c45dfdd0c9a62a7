"""A new platform needs one package and one name, and the rest of routersim never asks which it has."""

import ast
import json
import subprocess
import sys
from pathlib import Path

import pytest

import sim.platforms as platforms
from sim.compiled import simulator_sources
from sim.schema.platforms import NAMES

PACKAGE = Path(platforms.__file__).parent.parent
TOY = {
    "platform": "toy",
    "proxy": {"cpu": {"cores": 1, "perRequest": "4ms"}, "transport": {"dialTimeout": "5s"}},
    "function": {"serviceTime": "10ms"},
    "load": {"rate": 300, "duration": "10s"},
    "thresholds": ["p99_ms < 100"],
    "replications": 2,
}


@pytest.fixture
def toy(monkeypatch):
    monkeypatch.setattr(
        platforms, "__path__", [*platforms.__path__, str(Path(__file__).parent / "toy_platforms")]
    )
    NAMES.append("toy")
    yield
    NAMES.remove("toy")


def test_a_toy_platform_runs_and_gets_its_own_warnings(toy, sim):
    status, out, errors = sim("run", "e.yaml", "--json", "--set", "load.rate=100", e=TOY)
    assert status == 0
    assert json.loads(out)["points"][0]["pod_shares"] == pytest.approx([1 / 3] * 3, abs=0.01)
    assert "the toy gives every dial a second" in errors


def test_a_toy_platform_is_planned_and_patched(toy, sim):
    status, out, _ = sim("plan", "e.yaml", "--json", e=TOY | {"plan": {"vary": {"proxy.replicas": [1, 3]}}})
    plan = json.loads(out)
    assert (status, plan["best"]["settings"]) == (0, {"proxy.replicas": 3})
    assert "toy-proxy" in plan["patches"][0]["title"]


def test_a_toy_platform_drafts_its_own_experiment(toy, sim):
    status, out, _ = sim("init", "--model", "toy.yaml", toy={"platform": "toy"})
    assert (status, "name: plaything" in out) == (0, True)


def test_only_platforms_and_the_schema_compare_with_the_name_of_a_platform():
    found = [
        f"{path.relative_to(PACKAGE)}:{node.lineno}"
        for path in PACKAGE.rglob("*.py")
        if path.relative_to(PACKAGE).parts[0] not in ("platforms", "schema")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Compare)
        and any(isinstance(part, ast.Constant) and part.value in NAMES for part in ast.walk(node))
    ]
    assert found == []


def test_every_module_that_a_run_imports_is_in_the_identity_of_the_simulator():
    script = """
import sys
from sim.schema.experiment import Experiment
from sim.schema.platforms import NAMES
from sim.simulation import simulate
for name in NAMES:
    simulate(Experiment.model_validate({"platform": name, "load": {"burst": 1}}))
print(*(name for name in sys.modules if name.startswith("sim.") and "__mypyc" not in name))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=PACKAGE.parent, capture_output=True, text=True)
    files = [path.relative_to(PACKAGE.parent).with_suffix("") for path in simulator_sources()]
    known = {".".join(file.parts).removesuffix(".__init__") for file in files}
    assert "sim.simulation" in done.stdout.split()
    assert set(done.stdout.split()) - known == set()
