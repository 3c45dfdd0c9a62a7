"""Each kind of application server behind Go's pool."""

import pytest
from support import findings, run_once

NODE = {
    "server": "node",
    "serviceTime": {"uniform": ["4ms", "12ms"]},
    "cpu": {"cores": 1, "perRequest": {"lognormal": {"mean": "750us", "sigma": 0.3}}},
}


def behind_a_pool(function, clients, idle=32, duration="10s", **load):
    return run_once(
        network={"clientRtt": "100us"},
        proxy={
            "cpu": {"cores": 1, "perRequest": "280us", "perDial": "150us"},
            "transport": {"maxIdleConns": 0, "maxIdleConnsPerHost": idle},
        },
        function=function,
        load={"clients": clients, "duration": duration, "warmup": "1s", **load},
    )


def test_a_small_pool_keeps_nodes_median_flat_while_its_tail_explodes():
    small, large = (behind_a_pool(NODE, 256, idle, "25s") for idle in (32, 512))
    assert small.metrics["p50_ms"] < 0.4 * large.metrics["p50_ms"]
    assert small.metrics["p99_ms"] > 2000 > 500 > large.metrics["p99_ms"]
    assert small.metrics["goodput"] == pytest.approx(large.metrics["goodput"], rel=0.02)
    assert "accept-queue" in findings(small)
    assert next(iter(small.pressure)) == "pod-cpu"


def test_an_event_loop_accepts_one_connection_a_turn():
    """A turn serves each accepted connection once, so the nth is accepted after n (n - 1) / 2 requests."""
    outcome = run_once(
        network={"clientRtt": "1us"},
        function={"server": "node", "cpu": {"perRequest": "1ms"}},
        proxy={"transport": {"maxIdleConnsPerHost": 100}},
        load={"clients": 100, "duration": "10s"},
    )
    assert outcome.metrics["max_ms"] == pytest.approx(100 * 99 / 2, rel=0.05)


def test_dials_hang_once_the_backlog_is_full_and_the_pod_is_blamed():
    small, large = (run_once(function=NODE | {"backlog": size}, load={"burst": 100}) for size in (20, 511))
    assert small.metrics["failures"] == 0
    assert small.metrics["connections_peak"] < 30 < large.metrics["connections_peak"]
    overloaded = run_once(function=NODE, load={"rate": 2000, "duration": "10s", "timeout": "5s"})
    assert next(iter(overloaded.pressure)) == "pod-cpu"


def test_a_dial_that_a_full_backlog_ignored_is_sent_again_after_a_second():
    proxy = {"transport": {"disableKeepAlives": True}}  # or freed connections would serve those that wait
    small, large = (
        run_once(function=NODE | {"backlog": size}, proxy=proxy, load={"burst": 100}) for size in (20, 511)
    )
    assert small.metrics["max_ms"] > 1000 > 5 * large.metrics["max_ms"]
    assert next(iter(small.pressure)) == "pod-backlog"


@pytest.mark.parametrize("kind", ["node", "uvicorn", "gunicorn-threads"])
def test_one_process_uses_one_core_however_many_there_are(kind):
    def goodput(processes):
        server = {"kind": kind, "processes": processes, "threads": 8}
        function = {"server": server, "cpu": {"cores": 4, "perRequest": "2ms"}}
        return behind_a_pool(function, 64, 100).metrics["goodput"]

    assert (goodput(1), goodput(3)) == pytest.approx((500, 1500), rel=0.03)


@pytest.mark.parametrize("kind", ["go", "threads"])
def test_goroutines_and_threads_use_every_core(kind):
    function = {"server": kind, "cpu": {"cores": 4, "perRequest": "4ms"}}
    assert behind_a_pool(function, 64, 100).metrics["goodput"] == pytest.approx(1000, rel=0.02)


def test_a_blocking_process_is_held_while_it_waits_and_closes_every_connection():
    function = {"server": {"kind": "gunicorn-sync", "processes": 4}, "serviceTime": "20ms"}
    outcome = behind_a_pool(function, 16)
    assert outcome.metrics["goodput"] == pytest.approx(200, rel=0.01)
    assert outcome.metrics["dials_per_request"] == pytest.approx(1, rel=0.01)
    assert next(iter(outcome.pressure)) == "pod-workers"


def test_a_connection_stays_with_its_gunicorn_process():
    """Four connections on four processes of one thread rarely land one on each."""
    server = {"kind": "gunicorn-threads", "processes": 4, "threads": 1}
    outcome = behind_a_pool({"server": server, "serviceTime": "20ms"}, 4)
    assert outcome.metrics["goodput"] in [pytest.approx(50 * used, rel=0.05) for used in (1, 2, 3)]


@pytest.mark.parametrize(("kind", "longest_ms"), [("go", 12), ("gunicorn-threads", 7), ("node", 200)])
def test_a_long_computation_is_preempted_except_on_an_event_loop(kind, longest_ms):
    server = {"kind": kind, "threads": 8}
    outcome = run_once(
        function={"server": server, "cpu": {"cores": 1, "perRequest": "200ms"}},
        load=[{"name": "first", "burst": 1}, {"name": "second", "burst": 1, "start": "1ms"}],
    )
    head_start = 400 - outcome.scopes["load"]["first"]["mean_ms"]
    assert head_start <= longest_ms and (kind != "node" or head_start == pytest.approx(200))


def test_only_go_and_the_ideal_server_drop_a_queued_request_whose_caller_left():
    def wasted(**server):
        function = {"workers": 1, "serviceTime": "100ms", **server}
        outcome = run_once(function=function, load={"burst": 10, "timeout": "150ms", "duration": "2s"})
        return outcome.metrics["wasted_requests"]

    assert (wasted(), wasted(server="go"), wasted(server="threads")) == (1, 1, 9)


def test_a_sidecar_shields_the_server_from_the_proxys_small_pool():
    shielded = behind_a_pool(NODE | {"sidecar": {"cpu": {"perRequest": "50us"}}}, 100, 2, "15s", warmup="8s")
    assert shielded.metrics["p99_ms"] < 2 * shielded.metrics["p50_ms"]


def test_a_loop_that_is_throttled_blames_the_limit():
    function = NODE | {"cpu": {"limit": "500m", "perRequest": "1ms"}}
    outcome = behind_a_pool(function, 20)
    assert outcome.metrics["goodput"] == pytest.approx(500, rel=0.02)
    assert next(iter(outcome.pressure)) == "pod-cpu-limit"
