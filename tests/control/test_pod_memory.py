"""The memory of function pods and their sidecars."""

import pytest
from support import findings, run_once

from sim.loader import from_mapping
from sim.schema.errors import InputError

MEMORY = {"base": "100Mi", "perRequest": "10Mi"}


def test_a_sidecar_holds_every_request_and_an_application_those_in_service():
    function = {"serviceTime": "100ms", "workers": 4, "memory": MEMORY, "sidecar": {"memory": MEMORY}}
    metrics = run_once(function=function, load={"clients": 10, "duration": "10s"}).metrics
    assert (metrics["pod_memory_mib"], metrics["sidecar_memory_mib"]) == (140, 200)
    assert (metrics["pod_memory_mean_mib"], metrics["sidecar_memory_mean_mib"]) == pytest.approx((140, 200))


def test_mean_memory_follows_little_s_law():
    function = {"serviceTime": {"exponential": "200ms"}, "pods": 2, "memory": MEMORY}
    metrics = run_once(function=function, load={"rate": 100, "duration": "100s"}).metrics
    assert metrics["pod_memory_mean_mib"] == pytest.approx(100 + 10 * 100 * 0.2 / 2, rel=0.02)


def test_a_sidecar_lets_go_of_a_request_whose_client_left():
    function = {"serviceTime": "10s", "memory": MEMORY, "sidecar": {"memory": MEMORY}}
    load = {"rate": 1, "arrivals": "even", "duration": "5s", "timeout": "500ms"}
    metrics = run_once(function=function, load=load).metrics
    assert (metrics["pod_memory_mib"], metrics["sidecar_memory_mib"]) == (150, 110)


@pytest.mark.parametrize(("burst", "kills"), [(10, 0), (11, 1)])
def test_a_container_is_killed_only_past_its_limit(burst, kills):
    function = {"serviceTime": "1s", "memory": MEMORY | {"limit": "200Mi"}}
    metrics = run_once(function=function, load={"burst": burst}).metrics
    assert (metrics["pod_oom_kills"], metrics["oom_kills"], metrics["failures"]) == (
        kills,
        kills,
        burst * kills,
    )


@pytest.mark.parametrize(("container", "seconds_down"), [("pod", 20), ("sidecar", 1)])
def test_only_the_killed_container_starts_again_and_is_named(container, seconds_down):
    memory = {"memory": MEMORY | {"limit": "200Mi"}}
    function = {
        "serviceTime": "10ms",
        "startTime": "20s",
        **(memory if container == "pod" else {"sidecar": memory}),
    }
    loads = [{"name": "burst", "start": "5s", "burst": 50}, {"name": "steady", "rate": 20, "duration": "40s"}]
    outcome = run_once(function=function, load=loads)
    assert max(error.last_s for error in outcome.errors.values()) == pytest.approx(
        5.4 + seconds_down, abs=0.2
    )
    assert list(outcome.pressure) == [f"{container}-memory"]
    assert "limit of 200 MiB" in findings(outcome)[f"{container}-memory"].message


def test_a_limit_under_the_base_is_refused():
    with pytest.raises(InputError, match="could never start; write at least its base, 100Mi"):
        from_mapping({"function": {"memory": MEMORY | {"limit": "64Mi"}}})
