"""The studies of Fission's real router and executor: one of the warm path, and one of admission and faults.

Five points are fitted: one client and 50 on the index, 50 on the executor's path, 100 without keep-alives,
and one cold start. The other 62 are predicted.
"""

import shlex
from copy import deepcopy

from ruamel.yaml import YAML

FITTED = {
    "A-pinned-c1": ("goodput", "ok_p50_ms", "ok_p99_ms", "proxy_cpu_cores"),
    "A-pinned-c50": ("goodput", "ok_p50_ms", "ok_p95_ms", "ok_p99_ms", "proxy_cpu_cores"),
    "A-pinned-rpc-c50": ("goodput", "ok_p50_ms", "proxy_cpu_cores"),
    "D-c100-nokeepalive": ("goodput",),
    "C-n1-p3": ("ok_mean_ms",),
}
FIT = {
    "proxy.cpu.perRequest.lognormal.mean": ["100us", "500us"],
    "proxy.cpu.perWake": ["1us", "200us"],
    "proxy.cpu.gc.share": [0.02, 0.4],
    "proxy.cpu.gc.cycle": ["1ms", "50ms"],
    "proxy.cpu.perDial": ["50us", "500us"],
    "fission.router.rpc.cpu": ["100us", "1ms"],
    "fission.executor.cpu.perRequest": ["100us", "1ms"],
    "function.fission.specializationTime": ["100ms", "200ms"],
}
SYSTEM = {
    "model": "fission-main",
    "hosts": {"machine": {"cores": 2, "busy": 0.02}},  # the control plane, at A-pinned-c50
    "network": {"clientRtt": "0s", "podRtt": "0s"},
    "proxy": {
        "replicas": 1,
        "spread": "even",
        "host": "machine",
        "cpu": {
            "cores": 2,
            "perRequest": {"lognormal": {"mean": "250us", "sigma": 0.3}},
            "perWake": "30us",
            "gc": {"share": 0.15, "cycle": "10ms"},
            "perDial": "170us",
            "perAccept": "73us",  # what a pod's Go server paid in D-c100-nokeepalive, over A-pinned-c50
        },
        # The resident size at A-pinned-c1, and its growth to A-pinned-c50 for each request in flight.
        "memory": {"base": "67.6Mi", "perRequest": "111Ki"},
        "transport": {"dialTime": "0.05ms"},
        "ports": None,
    },
    "fission": {
        "router": {"rpc": {"cpu": "450us"}, "endpointSliceCache": {"publicationLag": "36ms"}},
        "executor": {"host": "machine", "startTime": "4.32s", "cpu": {"cores": 2, "perRequest": "550us"}},
    },
    "function": {
        "host": "machine",
        "startTime": "2.042s",
        # A model holds no load generator, so the pod has both costs: 84 and 109 us at A-pinned-c50.
        # Both are Go programs, assumed to collect as the router does.
        "cpu": {
            "cores": 2,
            "perRequest": {"lognormal": {"mean": "193us", "sigma": 0.3}},
            "gc": {"share": 0.15, "cycle": "10ms"},
        },
        "fission": {"specializationTime": "120ms"},
    },
}

_SLEEPS = {"function.serviceTime": {"uniform": ["50ms", "200ms"]}}
_WARM_PATH = {
    "function.pods": 1,
    "function.fission.requestsPerPod": 100_000,
    "load": {"clients": 100, "duration": "11s", "warmup": "1s", "timeout": "10s"},
}
FAMILIES = {
    "warm-path": _WARM_PATH,
    "transport": _WARM_PATH | {"hosts.machine.cores": 1, "proxy.host": None, "proxy.cpu.cores": 1},
    "admission": _SLEEPS | {"load": {"clients": 12, "duration": "12s", "timeout": "30s"}},
    "cold-burst": {"function.serviceTime": "100ms", "load": {"burst": 10, "timeout": "120s"}},
    "faults": _SLEEPS
    | {
        "cluster.endpointLag": "1s",
        "load": {"rate": 48, "arrivals": "even", "duration": "15s", "timeout": "20s"},
        "events": [{"at": "4s", "kill": "pods", "replace": False}],
    },
}
"""The settings that a row's own `sets` are laid over."""
_LOAD_KINDS = ("clients", "rate", "burst")


def settings(row):
    found = deepcopy(FAMILIES[row["family"]])
    load = found.pop("load")
    for assignment in shlex.split(row["sets"])[1::2]:
        key, _, text = assignment.partition("=")
        section, _, name = key.partition(".")
        if section == "load" and name in _LOAD_KINDS:
            load = {other: value for other, value in load.items() if other not in _LOAD_KINDS}
        (load if section == "load" else found)[name if section == "load" else key] = YAML(typ="safe").load(
            text
        )
    return found | {f"load.{name}": value for name, value in load.items() if value is not None}


def values(row, metrics):
    return {name: float(row["router_cpu_cores" if name == "proxy_cpu_cores" else name]) for name in metrics}


def fitted(row):
    own = settings(row)
    if "load.duration" in own:
        own |= {"load.duration": "2.5s", "load.warmup": "0.5s"}  # a steady closed loop needs no more
    return {"name": row["id"], "use": "fit", "set": own, "values": values(row, FITTED[row["id"]])}


def on_the_warm_path(row):
    """Whether pods storm is always scored, and the rest only without a storm, whose depth is the rig's."""
    check = {"name": row["id"], "use": "check", "set": settings(row)}
    fewest, most = float(row["pods_final_min"]), float(row["pods_final_max"])
    storm = {"class": "range", "between": {"pods_final": [1 if fewest == 1 else 2, 1 if most == 1 else 500]}}
    if fewest == most or fewest > 1:  # two points stormed in one repeat only, so any answer would pass
        yield check | {"values": values(row, ["pods_final"]), "score": storm}
    if most == 1:
        yield check | {"values": values(row, ["goodput", "ok_p50_ms", "ok_p99_ms"])}


def of_admission(row):
    metrics = ["ok_mean_ms", "pods_final", "error_ratio"]
    score = {
        "tolerance": {"ok_mean_ms": 0.15, "pods_final": 0.15},
        "margin": {"pods_final": 1, "error_ratio": 0.02},
    }
    return {
        "name": row["id"],
        "use": "check",
        "set": settings(row),
        "values": values(row, metrics),
        "score": score,
    }


def studies(rows):
    checks = [row for row in rows if row["id"] not in FITTED]
    warm = [row for row in checks if row["family"] in ("warm-path", "transport")]
    rig = {
        "name": "fission-rig",
        "description": "Fission main at 920a4df0, its real router and executor, on a rig of two cores",
        **SYSTEM,
        "load": {"burst": 1},
        "replications": 3,
        "fit": FIT,
        "measurements": [
            *(fitted(row) for row in rows if row["id"] in FITTED),
            *(each for row in warm for each in on_the_warm_path(row)),
        ],
    }
    admission = {
        "name": "fission-rig-admission",
        "model": "fission-rig",
        "load": {"burst": 1},
        "replications": 6,
        "measurements": [of_admission(row) for row in checks if row not in warm],
    }
    return {"fission-rig": rig, "fission-rig-admission": admission}
