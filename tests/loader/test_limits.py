"""What could never finish, or would exhaust the memory, is refused before anything is simulated."""

import pytest

import sim as api
from sim.loader import from_mapping
from sim.schema import limits

SMALL = {"model": "go-proxy", "load": {"rate": 10, "duration": "10s"}, "replications": 1}
MONTH = {"rate": 1, "duration": "720h"}
HPA = {"maxReplicas": 3}
HUNDRED = list(range(1, 101))
RAMPS = [{"duration": "1s", "target": 1_000_000 * (n % 2)} for n in range(20)]


@pytest.mark.parametrize(
    ("changes", "key"),
    [
        ({"phases": [{"name": "a", "duration": "100000h"}]}, "phases.0.duration"),
        ({"phases": [{"name": "a", "start": "100000h", "duration": "1s"}]}, "phases.0.start"),
        ({"phases": [{"name": n, "duration": "400h"} for n in "ab"]}, "phases.1.duration"),
        ({"load": {"rate": 1, "duration": "1s", "start": "100000h"}}, "load.duration"),
        ({"load": {"rate": 1, "duration": "1s", "gracefulStop": "100000h"}}, "load.gracefulStop"),
        ({"load": {"clients": 1, "requests": 1000, "thinkTime": "24h"}}, "load.requests"),
        ({"load": {"clients": 1, "requests": 1000, "ratePerClient": 1e-6}}, "load.requests"),
        ({"load": {"stages": RAMPS}}, "load.stages"),
        ({"load": [{"name": n, "clients": 10**6, "duration": "1s"} for n in "abc"]}, "load"),
        ({"load": {"rate": 10**7, "duration": "720h"}}, "load"),
        ({"function": {"count": 1000}, "events": [{"at": "1s", "scale": "pods", "to": 101}]}, "events.0.to"),
        ({"load": MONTH, "events": [{"at": "1s", "kill": "pods", "every": "10ms"}]}, "events.0.every"),
        ({"events": [{"at": "0s", "slow": "pods", "factor": 9, "every": "10ms"}]}, "events.0.every"),
        ({"proxy": {"cpu": {"request": 1}, "hpa": HPA | {"syncPeriod": "1ns"}}}, "proxy.hpa.syncPeriod"),
        ({"proxy": {"cpu": {"request": 1}, "hpa": HPA | {"metricWindow": "1us"}}}, "proxy.hpa.metricWindow"),
        ({"model": "knative-1.23", "function": {"count": 1000}, "knative": {"min-scale": 101}}, "function"),
        ({"function": {"pods": 10**5, "server": {"kind": "node", "processes": 1024}}}, "function"),
        ({"function": {"count": 10**5}, "proxy": {"replicas": 1000}}, "proxy.replicas"),
        ({"sweep": {"seed": HUNDRED, "load.rate": HUNDRED}, "replications": 1000}, "replications"),
        ({"sweep": {"seed": HUNDRED * 50, "replications": [1, 1000]}}, "replications"),
        ({"plan": {"vary": dict.fromkeys(["function.pods", "seed"], HUNDRED * 20)}}, "plan.vary"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_it_is_refused_at_its_key_before_any_run(sim, monkeypatch, changes, key):
    monkeypatch.delattr("sim.runner.execution.runs.simulate")
    monkeypatch.delattr("sim.loader.checks.questions._one_at_a_time")
    if "sweep" in changes:  # nor is any of its points resolved, which takes seconds
        monkeypatch.delattr("sim.loader.checks.questions.apply")
    status, out, err = sim("run", "e.yaml", e=SMALL | changes)
    assert (status, out) == (2, "")
    assert err.splitlines()[-1].startswith("error: e.yaml:")
    assert f": {key}: " in err.splitlines()[-1]


def test_timelines_that_would_not_fit_in_memory_are_refused():
    with pytest.raises(api.InputError, match="timelines would have 7,776,000 rows"):
        api.run(from_mapping(SMALL | {"load": MONTH, "sweep": {"seed": [1, 2, 3]}}), timeline=True)


def test_a_request_that_takes_years_is_cut_off(monkeypatch):
    monkeypatch.setattr(limits, "DEFAULT_GRACE_SECONDS", 100)
    (point,) = api.run(from_mapping(SMALL | {"function": {"serviceTime": "100000h"}}), jobs=1).points
    assert point.metrics["error_ratio"].value == 1


def test_a_run_that_never_ends_is_stopped(monkeypatch):
    stuck = {
        "load": {"clients": 1, "requests": 9},
        "events": [{"at": "0s", "stall": "proxy", "duration": "1h"}],
    }
    monkeypatch.setattr(limits, "SIMULATED_SECONDS", 100)
    with pytest.raises(api.InputError, match="had not ended"):
        api.run(from_mapping(SMALL | stuck), jobs=1)


def test_pods_that_grow_without_bound_are_stopped(monkeypatch):
    churn = {"events": [{"at": "0s", "stop": "pods", "every": "100ms"}]}
    lingering = {"function": {"startTime": "0s", "termination": {"preStop": "1h"}}}
    monkeypatch.setattr(limits, "PODS", 10)
    with pytest.raises(api.InputError, match="grew by over 20 pods"):
        api.run(from_mapping(SMALL | churn | lingering), jobs=1)
