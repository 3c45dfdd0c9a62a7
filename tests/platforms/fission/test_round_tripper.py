"""The dial ladder, status codes and the two transports."""

import pytest
from platforms.fission.fission_support import bursts, errors, run


def dial_a_dead_pod(release, silent, **more):
    """The pod dies, and stays in the routers' lists."""
    settings = {
        "cluster.endpointLag": "10m",
        "fission.router.svcAddressTTL": "10m",
        "function.startTime": "10m",
        "events": [{"at": "1s", "kill": "pods", "silent": silent}],
        "proxy.transport.disableKeepAlives": True,
        **more,
    }
    outcome = run(release, bursts(("0s", 1), ("2s", 1)), settings, executor="newdeploy")
    return errors(outcome), outcome.metrics["max_ms"] / 1000


def test_ten_refusals_cost_25_55_s_of_sleep_and_more_with_jitter():
    found, seconds = dial_a_dead_pod("1.27", False, **{"fission.router.roundTrip.jitter": 0})
    assert (found, seconds) == ({"500 dial-refused": 1}, pytest.approx(25.55, abs=0.001))
    assert 25.6 < dial_a_dead_pod("1.27", False)[1] < 30.66


def test_five_timeouts_drop_the_address_and_ask_the_executor_again():
    more = {"fission.router.roundTrip.jitter": 0, "fission.router.rpc.timeout": "7s"}
    found, seconds = dial_a_dead_pod("1.27", True, **more)
    assert (found, seconds) == ({"500 cold-start-timeout": 1}, pytest.approx(2 * 1.55 + 7, abs=0.001))


def test_ten_timeouts_add_51_15_s_of_dialling_and_end_in_504():
    more = {"fission.router.roundTrip.jitter": 0, "fission.router.svcAddressMaxRetries": 10}
    found, seconds = dial_a_dead_pod("1.27", True, **more)
    assert (found, seconds) == ({"504 dial-timeout": 1}, pytest.approx(25.55 + 51.15, abs=0.001))


def test_in_v1_10_a_refusal_drops_the_address_and_errors_are_502():
    found, seconds = dial_a_dead_pod("1.10", False)
    assert (found, seconds) == ({"502 cold-start-timeout": 1}, pytest.approx(0.05 + 30, abs=0.001))


def test_a_function_that_outlasts_its_timeout_gets_504():
    outcome = run("main", {"burst": 1}, {"function.pods": 1, "function.serviceTime": "9s"}, functionTimeout=2)
    assert (errors(outcome), outcome.metrics["max_ms"]) == ({"504 timeout": 1}, pytest.approx(2000))


def test_a_pods_own_error_is_final():
    settings = {"function.pods": 1, "function.workers": 1, "function.queue": 0}
    outcome = run("main", {"burst": 3}, settings, requestsPerPod=3)
    assert (errors(outcome), outcome.metrics["dials_per_request"]) == ({"503 pod-queue": 2}, 1)


@pytest.mark.parametrize(("release", "status"), [("1.10", 502), ("1.27", 500)])
def test_a_reset_in_mid_request_is_not_retried(release, status):
    settings = {"function.pods": 1, "function.serviceTime": "5s", "events": [{"at": "1s", "kill": "pods"}]}
    assert errors(run(release, {"burst": 1}, settings)) == {f"{status} pod-reset": 1}


@pytest.mark.parametrize(
    ("release", "dials"), [("1.10", 1), ("1.25", 1), ("rfc-0002", 1), ("1.26", 0.01), ("main", 0.01)]
)
def test_connections_are_reused_only_from_v1_26_whatever_the_settings_say(release, dials):
    settings = {"proxy.transport.disableKeepAlives": False, "proxy.transport.maxIdleConnsPerHost": 100}
    outcome = run(release, {"clients": 2, "requests": 200}, settings, executor="newdeploy")
    assert outcome.metrics["dials_per_request"] == pytest.approx(dials)
