"""Streamed responses: their pace, the slots that they hold, and the timeouts that cut them off."""

import heapq

import pytest
from platforms.fission.fission_support import errors, set_up
from support import assert_conserved, experiment, run_once

from sim.importers.conventions import as_reported
from sim.loader import apply, from_mapping
from sim.planning.capacity.bottlenecks import relief
from sim.simulation import simulate

TOKENS = {"chunks": 200, "perChunk": "20ms", "perActive": "1ms"}
TTFB = ("mean_ms", "p50_ms", "p90_ms", "p95_ms", "p99_ms")


def chunk_by_chunk(starts, chunks, per_chunk, per_active):
    """Each stream's duration, with an event for every chunk."""
    events, open_streams, durations = [(start, start, 0) for start in starts], 0, []
    while events:
        now, start, written = heapq.heappop(events)
        open_streams += (written == 0) - (written == chunks)
        if written == chunks:
            durations.append(now - start)
        else:
            heapq.heappush(events, (now + per_chunk + per_active * open_streams, start, written + 1))
    return durations


def test_virtual_time_gives_what_an_event_for_each_chunk_gives():
    outcome = run_once(function={"stream": TOKENS}, load={"rate": 4, "arrivals": "even", "duration": "30s"})
    expected = chunk_by_chunk([index / 4 for index in range(120)], 200, 0.02, 0.001)
    assert outcome.metrics["mean_ms"] == pytest.approx(1000 * sum(expected) / 120, rel=0.005)
    assert outcome.metrics["max_ms"] == pytest.approx(1000 * max(expected), rel=0.005)


def test_chunks_slow_as_a_pods_streams_grow_and_that_is_the_bottleneck():
    subject = from_mapping({"function": {"serviceTime": "300ms", "stream": TOKENS}, "load": {"burst": 30}})
    outcome = assert_conserved(subject)
    assert outcome.metrics["ttfb_p99_ms"] == pytest.approx(300)
    assert outcome.metrics["mean_ms"] == pytest.approx(300 + 200 * (20 + 30))
    assert outcome.stages_ms["pod-streams"] == pytest.approx(200 * 29)
    assert next(iter(outcome.pressure)) == "pod-streams"
    relieved = simulate(apply(subject, relief(subject, "pod-streams")))
    assert relieved.metrics["mean_ms"] == pytest.approx(300 + 200 * 20)


def test_sigma_spreads_the_number_of_chunks_about_their_mean():
    stream = {"chunks": 100, "perChunk": "1ms", "sigma": 0.5}
    metrics = run_once(function={"stream": stream}, load={"burst": 4000}).metrics
    assert (metrics["mean_ms"], metrics["p50_ms"]) == pytest.approx((100, 88.2), rel=0.03)


def test_first_bytes_equal_the_latencies_where_nothing_streams_and_mix_where_some_do():
    outcome = run_once(
        function=[
            {"name": "plain", "serviceTime": {"exponential": "50ms"}},
            {"name": "tokens", "serviceTime": "10ms", "stream": {"chunks": 5, "perChunk": "10ms"}},
        ],
        load={"requests": 400, "rate": 100},
        phases=[{"name": "all", "duration": "20s"}],
    )
    plain = outcome.scopes["function"]["plain"]
    assert [plain[f"ttfb_{name}"] for name in TTFB] == [plain[f"ok_{name}"] for name in TTFB]
    for metrics in (outcome.metrics, outcome.scopes["load"]["load"], outcome.scopes["phase"]["all"]):
        assert metrics["ttfb_mean_ms"] == pytest.approx((plain["ok_mean_ms"] + 10) / 2)


def test_the_proxy_pays_for_each_chunk_and_can_saturate_on_them():
    def run(clients):
        return run_once(
            proxy={"cpu": {"cores": 1, "perChunk": "100us"}},
            function={"stream": {"chunks": 100, "perChunk": "10ms", "sigma": 0.3}},
            load={"clients": clients, "duration": "30s", "warmup": "10s"},
        )

    assert run(30).metrics["proxy_cpu_cores"] == pytest.approx(0.3, rel=0.02)
    busy = run(300)
    assert busy.metrics["goodput"] == pytest.approx(100, rel=0.03)
    assert next(iter(busy.pressure)) == "proxy-cpu"


def test_a_stream_stops_when_its_client_leaves_and_breaks_when_its_pod_dies():
    function = {"stream": TOKENS, "workers": 1}
    loads = [{"name": "leaves", "burst": 1, "timeout": "1s"}, {"name": "next", "burst": 1, "start": "0.5s"}]
    outcome = assert_conserved(experiment(function=function, load=loads))
    assert (outcome.metrics["ttfb_mean_ms"], outcome.metrics["wasted_requests"]) == (pytest.approx(500), 1)
    killed = run_once(function=function, load={"burst": 1}, events=[{"at": "1s", "kill": "pods"}])
    assert errors(killed) == {"connection stream-pod-reset": 1}


def test_a_stall_and_a_slowdown_reach_open_streams():
    events = [
        {"at": "1s", "stall": "pods", "duration": "3s"},
        {"at": "5s", "slow": "pods", "factor": 2, "duration": "2s"},
    ]
    outcome = assert_conserved(experiment(function={"stream": TOKENS}, load={"burst": 1}, events=events))
    assert outcome.metrics["mean_ms"] == pytest.approx(4200 + 3000 + 1000)
    assert outcome.stages_ms["pod-down"] == pytest.approx(3000)


def on_knative(revision, burst=1, events=(), ingress=None, **function):
    """A first byte after 2 s, and then 30 chunks a second apart."""
    return experiment(
        platform="knative",
        ingress=ingress,
        function={
            "serviceTime": "2s",
            "stream": {"chunks": 30, "perChunk": "1s"},
            "knative": {"min-scale": 1, "max-scale": 1, **revision},
            **function,
        },
        load={"burst": burst},
        events=events,
    )


@pytest.mark.parametrize("ingress", [None, {"kind": "kourier"}], ids=["", "kourier"])
@pytest.mark.parametrize("burst_capacity", [-1, 0], ids=["proxy", "serve"])
@pytest.mark.parametrize(
    ("timeouts", "changes", "error", "seconds"),
    [
        ({"responseStartTimeoutSeconds": 10, "idleTimeoutSeconds": 3}, {}, None, 32),
        ({"responseStartTimeoutSeconds": 1}, {}, "504 timeout", 1),
        ({"idleTimeoutSeconds": 1}, {}, "504 timeout", 1),
        ({"timeoutSeconds": 20, "responseStartTimeoutSeconds": 5}, {}, "200 stream-timeout", 20),
        ({"idleTimeoutSeconds": 3}, {"stream": {"chunks": 3, "perChunk": "4s"}}, "200 stream-idle", 5),
        (
            {"idleTimeoutSeconds": 3},
            {"events": [{"at": "10.5s", "stall": "pods", "duration": "2.2s"}]},
            "200 stream-idle",
            13,
        ),
        (
            {"idleTimeoutSeconds": 3},
            {"events": [{"at": "10.5s", "stall": "pods", "duration": "1.8s"}]},
            None,
            33.8,
        ),
    ],
)
def test_knatives_three_timeouts(timeouts, changes, error, seconds, burst_capacity, ingress):
    revision = {"target-burst-capacity": burst_capacity, **timeouts}
    outcome = assert_conserved(on_knative(revision, ingress=ingress, **changes))
    assert errors(outcome) == ({error: 1} if error else {})
    assert outcome.metrics["mean_ms"] == pytest.approx(1000 * seconds, abs=1)


@pytest.mark.parametrize("burst_capacity", [-1, 0], ids=["activator", "queue-proxy"])
def test_knative_holds_a_slot_to_the_last_byte(burst_capacity):
    subject = on_knative({"containerConcurrency": 1, "target-burst-capacity": burst_capacity}, burst=2)
    assert simulate(subject).metrics["ttfb_p99_ms"] == pytest.approx(32_000 + 2000)


def test_a_stream_that_is_cut_off_is_a_failure_that_only_grpc_notices():
    outcome = simulate(on_knative({"timeoutSeconds": 20}, burst=4))
    assert (outcome.metrics["error_ratio"], next(iter(outcome.pressure))) == (1, "timeout")
    for tool in ("k6", "hey", "vegeta", "wrk2"):
        seen = as_reported(tool, outcome)
        assert (seen["error_ratio"], seen["p50_ms"], seen["ok_p50_ms"]) == pytest.approx((0, 20_000, 20_000))
    assert as_reported("ghz", outcome)["error_ratio"] == 1


def on_fission(load, **function):
    stream = {"function.stream": {"chunks": 90, "perChunk": "1s"}, "function.pods": 1}
    return assert_conserved(set_up("main", load, stream, **function))


@pytest.mark.parametrize(
    ("function", "error", "seconds"),
    [
        ({}, "connection stream-timeout", 60),
        ({"streaming": {}}, None, 90),
        ({"streaming": {"maxDurationSeconds": 30}}, "connection stream-timeout", 30),
    ],
)
def test_fissions_streaming_replaces_the_function_timeout(function, error, seconds):
    outcome = on_fission({"burst": 1}, **function)
    assert errors(outcome) == ({error: 1} if error else {})
    assert outcome.metrics["mean_ms"] == pytest.approx(1000 * seconds, abs=300)


def test_fissions_idle_timeout_covers_a_cold_start():
    slow_start = {"function.fission.specializationTime": "5s"}
    subject = set_up("main", {"burst": 1}, slow_start, streaming={"idleTimeoutSeconds": 2})
    assert errors(assert_conserved(subject)) == {"504 idle": 1}


@pytest.mark.parametrize(("function", "pods"), [({}, 1), ({"streaming": {}}, 2)])
def test_fission_frees_a_slot_at_the_headers_unless_it_is_told_of_the_stream(function, pods):
    load = {"rate": 1, "arrivals": "even", "duration": "2s"}
    assert on_fission(load, functionTimeout="2m", **function).metrics["pods_peak"] == pods
