"""newdeploy and container functions."""

import pytest
from platforms.fission.fission_support import at_second, bursts, errors, run, worst_limit
from support import findings


def deployed(release, load, settings=None, **function):
    return run(release, load, settings, **{"executor": "newdeploy"} | function)


@pytest.mark.parametrize("executor", ["newdeploy", "container"])
def test_there_is_no_admission_and_no_warm_pool(executor):
    metrics = deployed("1.27", {"burst": 900}, {"function.pods": 2}, executor=executor).metrics
    assert [metrics[name] for name in ("failures", "pods_final", "pool_pod_seconds")] == [0, 2, 0]
    assert metrics["max_ms"] == pytest.approx(11)


@pytest.mark.parametrize(("release", "noticed_ms"), [("1.27", 1000), ("main", 50 + 75 + 112.5)])
def test_a_scale_from_zero_is_noticed_at_the_next_poll(release, noticed_ms):
    settings = {"function.startTime": "200ms", "cluster.endpointLag": "0s"}
    outcome = deployed(release, {"burst": 20}, settings, minScale=0)
    metrics = outcome.metrics
    assert metrics["cold_max_ms"] == pytest.approx(1 + noticed_ms + 10)
    assert [metrics[name] for name in ("cold_requests", "cold_starts")] == [20, 1]
    assert (metrics["fallbacks_no_endpoints"], worst_limit(outcome)) == (20, "cold-start")


def test_requests_that_follow_anothers_look_up_give_up_after_30_s():
    outcome = deployed("main", {"burst": 5}, {"function.startTime": "40s"}, minScale=0)
    assert errors(outcome) == {"500 cold-start-timeout": 4}
    assert outcome.errors["500 cold-start-timeout"].last_s == pytest.approx(30)


def test_a_follower_takes_over_when_the_leader_leaves():
    loads = [*bursts(("0s", 1), timeout="1s"), {"name": "later", "start": "0.5s", "burst": 3}]
    assert errors(deployed("main", loads, minScale=0)) == {"timeout client": 1}


def test_an_idle_function_scales_to_zero_and_comes_back():
    outcome = deployed("main", bursts(("0s", 1), ("200s", 1)), {"function.pods": 1}, minScale=0)
    assert [at_second(outcome, "pods", second) for second in (120, 130, 202)] == [1, 0, 1]
    assert (outcome.metrics["failures"], outcome.metrics["cold_requests"]) == (0, 1)


def test_without_the_index_a_cached_name_sends_a_request_up_the_ladder():
    def dials(mode):
        settings = {
            "function.pods": 1,
            "function.termination.preStop": "0s",
            "fission.router.endpointSliceCache.mode": mode,
            "cluster.endpointLag": "0s",
        }
        outcome = deployed("main", bursts(("0s", 1), ("20s", 1)), settings, minScale=0, idletimeout=5)
        return 2 * outcome.metrics["dials_per_request"]

    assert (dials("on"), dials("off")) == (2, 11)


@pytest.mark.parametrize(("release", "endpoint_lb"), [("1.10", False), ("main", True)])
def test_the_executor_is_asked_once_a_minute(release, endpoint_lb):
    settings = {"fission.router.rpc.time": "1s", "function.serviceTime": "100ms"}
    settings["fission.router.endpointSliceCache.endpointLB"] = endpoint_lb
    outcome = deployed(release, {"clients": 1, "duration": "150s"}, settings)
    assert outcome.stages_ms["executor"] * outcome.metrics["requests"] == pytest.approx(3000)


BUSY = {"rate": 40, "arrivals": "even", "duration": "150s"}


def test_the_hpa_grows_a_deployment_to_its_target():
    settings = {"function.cpu": {"perRequest": "9ms", "request": "200m"}}
    outcome = deployed("1.25", BUSY, settings, minScale=1, maxScale=10, targetCPUPercent=50)
    assert [at_second(outcome, "pods", second) for second in (15, 149)] == [1, 4]


def test_an_hpa_without_a_cpu_request_is_reported():
    outcome = deployed("1.27", BUSY, {"function.cpu.perRequest": "9ms"}, maxScale=10)
    assert outcome.metrics["pods_peak"] == 1
    assert "hpa-without-request" in findings(outcome)


def test_the_hpa_scales_routers_too():
    settings = {
        "proxy.cpu.perRequest": "9ms",
        "proxy.cpu.request": "200m",
        "proxy.hpa": {"maxReplicas": 3},
    }
    assert deployed("main", BUSY, settings).metrics["proxy_replicas_peak"] == 3


@pytest.mark.parametrize(
    ("rate", "switch", "first_share"),
    [
        (15, None, 1),
        (600, None, 1),
        (15, "proxy.transport.disableKeepAlives", 1 / 6),
        (15, "fission.router.endpointSliceCache.endpointLB", 1),
        (600, "fission.router.endpointSliceCache.endpointLB", 1 / 6),
    ],
)
def test_what_new_pods_get_after_a_scale_up(rate, switch, first_share):
    settings = {"events": [{"at": "2s", "scale": "pods", "to": 6}]} | ({switch: True} if switch else {})
    load = {"rate": rate, "arrivals": "even", "duration": "50s", "warmup": "10s"}
    outcome = deployed("1.27", load, settings | {"function.serviceTime": "19ms"})
    assert outcome.pod_shares[0] == pytest.approx(first_share, abs=0.04)
    assert ("pinned-connections" in findings(outcome)) == (switch is None)


@pytest.mark.parametrize(
    ("function", "counts_sidecar", "pods"),
    [
        ({"targetCPUPercent": 100}, False, 3),  # ignored, which leaves 80
        ({"targetCPUPercent": 100, "hpaMetricsCPUPercent": 100}, False, 2),
        ({"targetCPUPercent": 50, "hpaMetricsCPUPercent": 100}, False, 4),
        ({"targetCPUPercent": 50}, True, 2),  # the sidecar's request halves the utilization
    ],
)
def test_the_hpa_takes_the_lower_target_and_measures_the_container(function, counts_sidecar, pods):
    settings = {
        "function.cpu": {"request": "100m", "perRequest": "19ms"},
        "function.sidecar.cpu.request": "100m",
        "fission.executor.hpaCountsSidecar": counts_sidecar,
        "fission.router.sharedTransport": False,
    }
    load = {"rate": 10, "arrivals": "even", "duration": "200s"}
    assert deployed("1.27", load, settings, maxScale=9, **function).metrics["pods_final"] == pods
