"""Digests of seeded results. Run as a script, by `make fingerprints`, it renews the stored ones.

A digest covers numbers and names. Sentences are left out, so that a message can be reworded freely.
"""

import contextlib
import dataclasses
import hashlib
import io
import json
import platform
import sys
from functools import partial
from pathlib import Path

import numpy
from ruamel.yaml import YAML

from sim.cli import main
from sim.loader import apply, bundled_files, from_mapping, load, sweep_points
from sim.simulation import simulate

ROOT = Path(__file__).parent.parent.parent
STORED = Path(__file__).with_name("fingerprints.json")
MACHINE = f"numpy {numpy.__version__}, {sys.platform} {platform.machine()}"
LONGEST_LOAD_S = 12
NOT_RESULTS = ("engine", "routersim", "sha256", "source", "text")

FAULTS = {
    "proxy killed": [{"at": "2s", "kill": "proxy"}],
    "proxy restarted": [{"at": "1s", "restart": "proxy"}],
    "pods stalled and killed": [
        {"at": "1s", "stall": "pods", "duration": "700ms"},
        {"at": "3s", "kill": "pods"},
    ],
    "node lost": [{"at": "2s", "kill": "pods", "silent": True}],
}
STRAINED = {
    "hosts": {"node": {"cores": 2}},
    "network": {"clientRtt": {"uniform": ["0.2ms", "1ms"]}, "podRtt": "0.1ms"},
    "proxy": {"replicas": 2, "host": "node", "cpu": {"limit": "300m", "perRequest": {"exponential": "1ms"}}},
    "function": {"count": 2, "pods": 2, "workers": 2, "serviceTime": {"p50": "9ms", "p99": "80ms"}},
    "load": {
        "rate": 100,
        "stages": [{"duration": "6s", "target": 400}],
        "timeout": "500ms",
        "tenants": {"spread": "zipf"},
        "retries": {"attempts": 2, "backoff": "50ms", "jitter": 1},
    },
}
COMMANDS = [
    "calibrate docs/examples/calibrate.yaml --json",
    "capacity capacity-proxy --json --set replications=2",
    "plan plan-fission --json --set replications=2 --set proxy.replicas=2",
    "compare capacity-proxy capacity-proxy --json --set-b proxy.replicas=2",
    "init",
    "init tests/importers/files/fission.yaml",
    "init tests/importers/files/knative.yaml",
]


def without_sentences(value):
    if isinstance(value, dict):
        return {key: without_sentences(item) for key, item in value.items() if key not in NOT_RESULTS}
    if isinstance(value, list | tuple):
        return [without_sentences(item) for item in value]
    return "" if isinstance(value, str) and " " in value else value


def digest(value):
    return hashlib.sha256(json.dumps(without_sentences(value), sort_keys=True).encode()).hexdigest()[:16]


def of_experiment(experiment):
    return digest(dataclasses.asdict(simulate(experiment, timeline=True)))


def of_bundled(name):
    experiment = load(name)
    first = apply(experiment, sweep_points(experiment)[0])
    loads = [
        each.model_copy(update={"duration": LONGEST_LOAD_S, "warmup": min(each.warmup, 1)})
        if (each.length or 0) > LONGEST_LOAD_S
        else each
        for each in first.loads
    ]
    return of_experiment(first.model_copy(update={"loads": tuple(loads)}))


def of_fault(model, fault):
    return of_experiment(from_mapping({"model": model, **STRAINED, "events": FAULTS[fault]}))


def of_command(command):
    printed = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    with contextlib.chdir(ROOT), contextlib.redirect_stdout(printed), contextlib.suppress(SystemExit):
        main(command.split())
    text = printed.buffer.getvalue().decode()
    assert text, f"sim {command} printed nothing"
    return digest(json.loads(text) if "--json" in command else YAML(typ="safe").load(text))


CASES = {
    **{name: partial(of_bundled, name) for name in bundled_files("experiments")},
    **{
        f"{model}, {fault}": partial(of_fault, model, fault)
        for model in ("go-proxy", "fission-1.25", "fission-main", "knative-1.23", "knative-2019")
        for fault in FAULTS
    },
    **{f"sim {command}": partial(of_command, command) for command in COMMANDS},
}

if __name__ == "__main__":
    digests = {name: compute() for name, compute in CASES.items()}
    STORED.write_text(json.dumps({"machine": MACHINE, "digests": digests}, indent=1) + "\n")
