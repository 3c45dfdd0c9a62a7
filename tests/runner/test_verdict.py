"""What `sim run` passes and fails beyond its thresholds."""

import json

import pytest

TEN_WORKERS = {"model": "go-proxy", "function": {"workers": 10, "serviceTime": "100ms"}, "replications": 1}
"""Serves at most 100 requests a second."""
LENIENT = ["p99_ms < 5000"]


def verdict(sim, question):
    """The exit status, and why the point does not hold."""
    status, out, _ = sim("run", "e.yaml", "--json", e=question)
    [point] = json.loads(out)["points"]
    failed = [each for each in (*point["thresholds"], *point["guards"]) if not each["holds"]]
    return status, "; ".join(each["reason"] or each["threshold"] for each in failed)


def shapes(rate):
    return {
        "constant": {"rate": rate, "duration": "20s"},
        "even": {"rate": rate, "duration": "20s", "arrivals": "even"},
        "ramp": {"rate": 1, "stages": [{"duration": "20s", "target": rate}]},
        "trace": {"trace": {"points": [["0s", 20], ["5s", rate], ["15s", rate]]}},
        "two": [{"name": name, "rate": rate / 2, "duration": "20s"} for name in "ab"],
    }


@pytest.mark.parametrize("shape", shapes(1))
def test_a_queue_that_grows_fails_whatever_form_the_load_has(sim, shape):
    status, why = verdict(sim, TEN_WORKERS | {"load": shapes(106)[shape], "thresholds": LENIENT})
    assert (status, "queues keep growing" in why) == (1, True)
    assert verdict(sim, TEN_WORKERS | {"load": shapes(94)[shape], "thresholds": LENIENT}) == (0, "")


def test_a_brief_excess_that_drains_is_no_growth(sim):
    spike = {"trace": {"points": [["0s", 50], ["10s", 130], ["15s", 50], ["40s", 50]]}}
    assert verdict(sim, TEN_WORKERS | {"load": spike, "thresholds": LENIENT}) == (0, "")


@pytest.mark.parametrize(("bounds", "status"), [([], 1), (["error_ratio < 90%"], 0)])
def test_refusing_quickly_fails_unless_the_file_expects_it(sim, bounds, status):
    function = TEN_WORKERS["function"] | {"queue": 0}
    question = {"function": function, "load": {"rate": 400, "duration": "5s"}}
    assert verdict(sim, TEN_WORKERS | question | {"thresholds": LENIENT + bounds})[0] == status


# In each, a pod can serve 20 requests a second, which no service time of the loaded function shows.
MECHANISMS = {
    "stream": {"function": {"workers": 40, "stream": {"chunks": 20, "perChunk": "100ms"}}},
    "slowing stream": {"function": {"stream": {"chunks": 5, "perChunk": "20ms", "perActive": "10ms"}}},
    "batch": {"function": {"serviceTime": "300ms", "batch": {"maxSize": 8, "perItem": "12.5ms"}}},
    "call": {
        "function": [
            {"name": "front", "serviceTime": "1ms", "calls": ["back"]},
            {"name": "back", "workers": 40, "serviceTime": "2s"},
        ]
    },
    "own service time": {"function": {"workers": 400, "serviceTime": "1ms"}, "load": {"serviceTime": "20s"}},
}


@pytest.mark.parametrize("mechanism", MECHANISMS)
@pytest.mark.parametrize(("rate", "status"), [(18, 0), (22, 1)])
def test_growth_is_found_at_the_limit_of_each_mechanism(sim, mechanism, rate, status):
    system = MECHANISMS[mechanism]
    load = system.get("load", {}) | {"rate": rate, "duration": "100s"}
    found, why = verdict(sim, TEN_WORKERS | system | {"load": load, "thresholds": ["p99_ms < 100000"]})
    assert (found, "queues keep growing" in why) == (status, bool(status))


@pytest.mark.parametrize(("slower", "status"), [("120ms", 0), ("600ms", 1)])
def test_a_revision_that_starts_after_the_load_ends_is_judged_too(sim, slower, status):
    question = {
        "function": {"serviceTime": "100ms", "startTime": "2m"},
        "load": {"rate": 20, "duration": "30s"},
        "events": [{"at": "20s", "deploy": True, "set": {"function.serviceTime": slower}}],
        "thresholds": ["p99_ms < 500"],
    }
    found, why = verdict(sim, TEN_WORKERS | question)
    assert (found, "long enough for the rollout" in why) == (status, bool(status))


@pytest.mark.parametrize("threshold", ["p99_ms < 300", "function.*.p99_ms < 300", "window.30s.p99_ms < 300"])
def test_pods_that_the_autoscaler_will_take_away_do_not_count(sim, threshold):
    question = {
        "model": "knative-1.23",
        "function": {"pods": 6, "workers": 1, "serviceTime": "100ms"},
        "load": {"rate": 30, "duration": "30s", "timeout": "10s"},
        "thresholds": [threshold],
        "replications": 1,
        "knative": {"scale-down-delay": "40s"},
    }
    status, why = verdict(sim, question)
    assert (status, "once the load has lasted" in why) == (1, True)
    assert verdict(sim, question | {"knative": {"min-scale": 6}}) == (0, "")


def test_a_trace_that_is_cut_before_its_peak_is_judged_whole(sim):
    load = {"trace": {"points": [["0s", 5], ["60s", 300], ["70s", 5]]}, "duration": "30s"}
    assert verdict(sim, TEN_WORKERS | {"load": load, "thresholds": ["p99_ms < 500"]})[0] == 1


def test_a_long_quiet_stretch_does_not_hide_a_spike_from_a_window(sim):
    load = {"trace": {"points": [["0s", 50], ["10s", 150], ["13s", 50], ["1000s", 50]]}}
    question = TEN_WORKERS | {"load": load}
    assert verdict(sim, question | {"thresholds": ["p99_ms < 500"]})[0] == 0
    assert verdict(sim, question | {"thresholds": ["window.1m.p99_ms < 500"]})[0] == 1


@pytest.mark.parametrize(
    ("threshold", "message"),
    [
        ("oom_kills == 0", "cannot be judged here"),
        ("pod_memory_mib < 100", "cannot be judged here"),
        ("error_ratio < 5", "can never fail"),
    ],
)
def test_a_threshold_that_cannot_fail_is_refused(sim, threshold, message):
    question = TEN_WORKERS | {"load": {"rate": 1, "duration": "1s"}, "thresholds": [threshold]}
    status, _, err = sim("run", "e.yaml", e=question)
    assert (status, message in err) == (2, True)


def test_an_activator_that_was_killed_in_the_warm_up_comes_back(sim):
    """While it waits to restart, Knative sends requests straight to the pods, and all looks well."""
    question = {
        "model": "knative-1.23",
        "proxy": {
            "replicas": 1,
            "cpu": {"cores": 1, "perRequest": "20ms"},
            "memory": {"limit": "20Mi", "base": "10Mi", "perRequest": "100Ki"},
        },
        "function": {"serviceTime": "10ms", "knative": {"min-scale": 1, "max-scale": 1}},
        "load": {"rate": 90, "warmup": "30s", "duration": "40s"},
        "thresholds": ["p99_ms < 500"],
        "replications": 1,
    }
    status, why = verdict(sim, question)
    assert (status, "ran out of memory to restart" in why) == (1, True)
