"""`sim capacity` names each limit, and its relief really takes that limit away."""

import pytest

import sim
from sim.loader import apply, from_mapping
from sim.planning.capacity.bottlenecks import relief
from sim.planning.trials.blame import blamed
from sim.runner import Runner
from sim.runner.verdict.judge import Judge
from sim.schema.metrics import BOTTLENECKS

CPU = {"perRequest": "10ms"}
POOL = {"maxIdleConnsPerHost": 1000}


def knative(**settings):
    return {"model": "knative-1.23", "function": {"pods": 1, "serviceTime": "20ms", "knative": settings}}


# Each can serve about 100 requests a second or fewer.
LIMITS = [
    ("pod-cpu", {"function": {"cpu": CPU | {"cores": 1}}}),
    ("pod-cpu", {"function": {"cpu": CPU, "server": "node"}, "proxy": {"transport": POOL}}),
    ("pod-cpu", {"function": {"cpu": CPU, "server": {"kind": "gunicorn-threads", "threads": 8}}}),
    ("pod-cpu-limit", {"function": {"cpu": CPU | {"cores": 8, "limit": "1"}}}),
    ("pod-workers", {"function": {"serviceTime": "20ms", "workers": 2}}),
    ("pod-workers", {"function": {"serviceTime": "20ms", "server": {"kind": "threads", "threads": 2}}}),
    (
        "pod-workers",
        {"function": {"serviceTime": "20ms", "server": {"kind": "gunicorn-sync", "processes": 2}}},
    ),
    ("pod-workers", {"function": {"serviceTime": "20ms", "server": "gunicorn-sync", "workers": 2}}),
    ("pod-workers", {"function": {"serviceTime": "10ms", "server": "gunicorn-threads"}}),
    ("pod-streams", {"function": {"stream": {"chunks": 5, "perChunk": "2ms", "perActive": "2ms"}}}),
    ("pod-memory", {"function": {"serviceTime": "50ms", "memory": {"limit": "5Mi", "perRequest": "1Mi"}}}),
    ("batch-fill", {"function": {"batch": {"maxSize": 1000, "maxLatency": "2s"}}}),
    ("batch-queue", {"function": {"serviceTime": "20ms", "batch": {"maxSize": 2, "maxLatency": "10ms"}}}),
    ("sidecar-cpu", {"function": {"sidecar": {"cpu": CPU | {"cores": 1}}}}),
    ("proxy-cpu", {"proxy": {"cpu": CPU | {"cores": 1}}}),
    ("max-conns", {"function": {"serviceTime": "20ms"}, "proxy": {"transport": {"maxConnsPerHost": 2}}}),
    ("ingress", {"ingress": {"serviceTime": "10ms"}}),
    ("ingress-cpu", {"ingress": {"kind": "kourier", "replicas": 1, "cpu": CPU | {"limit": "1"}}}),
    (
        "ingress-limit",
        {
            "function": {"serviceTime": "20ms"},
            "ingress": {"kind": "kourier", "replicas": 1, "maxConnections": 2},
        },
    ),
    ("pod-concurrency", knative(containerConcurrency=2, **{"min-scale": 1, "max-scale": 1})),
    (
        "executor",
        {
            "model": "fission-1.27",
            "function": {"pods": 1, "fission": {"requestsPerPod": 1000}},
            "fission": {
                "executor": {"cpu": CPU | {"cores": 1}},
                "router": {"endpointSliceCache": {"mode": "off"}, "untapLeak": False},
            },
        },
    ),
]


@pytest.mark.parametrize(("name", "system"), LIMITS, ids=[name for name, _ in LIMITS])
def test_a_limit_is_named_and_its_relief_takes_it_away(name, system):
    question = {
        "model": "go-proxy",
        "load": {"rate": 140, "duration": "6s"},
        "thresholds": ["p99_ms < 300"],
        "replications": 1,
    }
    experiment = from_mapping(question | system)
    [trial] = Judge(Runner(1)).measured([experiment])
    assert (trial.holds(), blamed(trial)) == (False, name)
    assert sim.run(apply(experiment, relief(experiment, name)), jobs=1).holds


def test_every_limit_that_a_setting_can_lift_has_a_relief():
    mechanisms = {
        "function": {"stream": {"chunks": 2, "perChunk": "1ms"}, "pods": 1},
        "ingress": {"kind": "kourier", "serviceTime": "1ms"},
        "hosts": {"node": {"cores": 1}},
        "rateLimits": {"api": {}},
    }
    systems = [
        from_mapping(mechanisms | {"model": model, "load": {"rate": 1, "duration": "1s"}} | more)
        for model, more in (
            ("fission-main", {}),
            ("knative-1.23", {}),
            ("go-proxy", {"function": {"batch": {}}}),
        )
    ]
    reliefs = {
        (name, index): relief(each, name) for name in BOTTLENECKS for index, each in enumerate(systems)
    }
    for (_, index), changes in reliefs.items():
        apply(systems[index], changes)
    relieved = {name for (name, _), changes in reliefs.items() if changes}
    assert BOTTLENECKS.keys() - relieved == {"none", "proxy-down", "pod-down"}
