"""What users reported in public. Each file in reports/ states one report's set-up, or holds its manifest."""

import json
from pathlib import Path

import pytest
from support import findings

from sim.loader import load, setting
from sim.simulation import simulate

REPORTS = Path(__file__).with_name("reports")


def run(name, settings=None, replication=0):
    return simulate(load(REPORTS / f"{name}.yaml", set=settings), replication, timeline=True)


def test_both_revisions_hold_their_minimum_through_a_gradual_rollout():
    """knative/serving issues 12569 and 12971: a rollout needs twice the resources until it is over."""
    settings = {"events": [{"at": "10s", "deploy": True}], "function.knative.min-scale": 5}
    outcome = run("gradual-rollout", settings | {"load.duration": "500s", "load.thinkTime": "200ms"})
    assert outcome.metrics["rollout_seconds"] == pytest.approx(3 + 390, abs=1)
    assert set(outcome.timeline["pods"][10:400]) == {10}
    assert (outcome.metrics["pods_final"], outcome.metrics["failures"]) == (5, 0)


def test_a_batch_that_cannot_fill_adds_its_whole_latency_and_counts_as_load():
    """kserve/kserve issue 1703 and knative/serving issue 12765."""
    assert run("request-batching").metrics["p50_ms"] == pytest.approx(6000, abs=5)
    assert run("request-batching", {"load.clients": 10}).metrics["p50_ms"] == pytest.approx(1000, abs=5)
    light = {"load.rate": 1, "load.arrivals": "even", "load.duration": "200s", "function.knative.target": 2}
    pods = [
        run("request-batching", light | more).metrics["pods_final"] for more in ({"function.batch": None}, {})
    ]
    assert pods[0] == 1 and pods[1] >= 4


def test_a_transformer_s_workers_limit_what_reaches_its_predictor_and_each_scales_apart():
    """kserve/kserve pull requests 791 and 807, and issue 2820."""
    transformer, predictor = run("function-calls-function").scopes["function"].values()
    assert (transformer["pods_peak"], predictor["pods_peak"]) == (5, 3)
    alone = run("function-calls-function", {"function.transformer.knative.max-scale": 1})
    predictor = alone.scopes["function"]["predictor"]
    assert (predictor["goodput"], predictor["pods_peak"]) == (pytest.approx(40, rel=0.03), 1)
    assert next(iter(alone.pressure)) == "pod-workers"


def test_the_hpa_answers_an_overload_far_later_than_knative_s_autoscaler():
    """KServe's test/benchmark had means of 5.5 s and 0.95 s at 10 a second, and 128 ms at 5 a second.

    One inference takes the whole pod, and the target was 1. The start time is not given, so two bound it.
    """
    pod = {"function.cpu.cores": 1, "function.cpu.perRequest": "128ms", "load.arrivals": "even"}
    kpa = {"function.knative": None, "function.knative.target": 1}
    for autoscaler, reported_ms in (({}, 5461), (kpa, 946)):
        soon, late = (
            run("knative-hpa-class", pod | autoscaler | {"function.startTime": time}).metrics["mean_ms"]
            for time in ("10s", "20s")
        )
        assert reported_ms / 3 < soon < reported_ms < late < 1.5 * reported_ms


def test_a_scale_down_under_steady_load_kills_a_queue_proxy_and_ends_in_panic():
    """knative/serving issue 15121 went from 2 or 3 pods to 54. The ingress is not given, so both bound it."""
    peaks = {}
    for kind in ("kourier", "istio"):
        outcome = run(
            "sidecar-memory", {"load.duration": "75s", "load.gracefulStop": "1s", "ingress.kind": kind}
        )
        killed_at = findings(outcome)["sidecar-memory"].first_s
        assert min(outcome.timeline["ready_pods"][55 : int(killed_at)]) < 3
        peaks[kind] = outcome.metrics["desired_pods_peak"]
    assert 54 / 4 < peaks["kourier"] < 54 < peaks["istio"] < 54 * 4


@pytest.mark.parametrize("seconds", [600, 3000])
def test_a_scale_down_mostly_deletes_the_one_busy_pod_which_then_finishes_its_request(seconds):
    """knative/serving issue 8685, whose cluster had raised revision-timeout-seconds."""
    settings = {"knative.revision-timeout-seconds": 86400, "load.long.serviceTime": f"{seconds}s"}
    outcomes = [
        run("service-time-for-each-load", settings | {"function.startTime": "1s"}, n) for n in range(8)
    ]
    assert all(each.metrics["ok_max_ms"] == pytest.approx(1000 * seconds, abs=5) for each in outcomes)
    beside_an_idle_pod = sum(each.metrics["pod_seconds"] > 1.9 * seconds + 400 for each in outcomes)
    assert beside_an_idle_pod >= 4


def test_requests_wait_for_new_nodes_and_do_not_fail():
    """knative/serving issue 1797 saw 0.2% fail. That was in 2018, and in part while its API server was down.

    Today's activator holds requests until their timeout, so the wait for nodes shows as latency alone.
    """
    busy = {"function.serviceTime": "200ms", "function.knative.containerConcurrency": 10}
    outcome = run("node-autoscaling", busy | {"cluster.maxNodes": 10})
    assert (outcome.metrics["nodes_added"], outcome.metrics["nodes_peak"]) == (7, 10)
    assert outcome.metrics["failures"] == 0 and outcome.pressure["node-start"] > 0.2


def test_a_cold_burst_gets_503s_once_it_passes_the_gateway_s_limits(sim):
    """knative/serving issue 2988 had them at 1,000, from a sidecar of the mesh, which is not simulated."""
    assert sim("run", REPORTS / "ingress-errors.yaml")[0] == 1
    assert (
        "503 ingress-overflow" in sim("run", REPORTS / "ingress-errors.yaml", "--set", "load.burst=3000")[1]
    )


def test_every_call_of_a_grpc_client_goes_to_one_pod_behind_a_service():
    """knative/serving issue 14011."""
    outcome = run("grpc-multiplexing")
    assert sorted(outcome.pod_shares) == [0, 1] and "pinned-connections" in findings(outcome)


def test_on_a_slow_network_a_revision_never_leaves_zero(sim):
    """knative/serving issue 14202."""
    status, out, _ = sim("run", REPORTS / "slow-network-blocks-scale-from-zero.yaml")
    assert status == 0 and "probe-timeout" in out


def test_posts_whose_clients_have_left_use_up_fission_s_concurrency():
    """fission/fission issue 3719, whose pods were virtual machines. It gives no method and no start time."""
    posts, gets = (
        run("stale-slots-give-429s", {"function.startTime": "30s", "load.method": method})
        for method in ("POST", "GET")
    )
    assert posts.scopes["phase"]["late"]["error_ratio"] > 0.5
    assert max(posts.errors, key=lambda name: posts.errors[name].count) == "429 concurrency-cap"
    assert posts.metrics["pods_final"] < 200 / 4
    assert list(gets.errors) == ["timeout client"]


@pytest.mark.parametrize(("pods_start", "is_killed"), [("0s", False), ("2m", True)])
def test_abandoned_posts_fill_the_activator_only_while_no_slot_comes_free(pods_start, is_killed):
    """knative/serving issue 13583 had the kill with a running pod, which is not reproduced."""
    settings = {"function.pods": 0, "function.startTime": pods_start, "load.duration": "100s"}
    assert (run("abandoned-posts-fill-the-activator", settings).metrics["oom_kills"] > 0) == is_killed


def initialised(sim, name, *options):
    """What `sim init` says of a manifest, and the first point of a run of what it wrote."""
    status, _, said = sim("init", REPORTS / f"{name}.yaml", "-o", "my.yaml")
    assert status == 0
    settings = [word for each in ("sweep=null", "replications=1", *options) for word in ("--set", each)]
    return said, json.loads(sim("run", "my.yaml", "--json", *settings)[1])["points"][0]


def test_an_inference_service_is_a_knative_function(sim):
    _, point = initialised(sim, "isvc")
    keys = ("min-scale", "max-scale", "target", "containerConcurrency", "timeoutSeconds")
    assert [setting(load("my.yaml"), f"function.knative.{key}") for key in keys] == [1, 6, 2, 4, 60]
    assert point["metrics"]["failures"]["value"] == 0


def test_misplaced_annotations_and_a_misspelt_field_are_named(sim):
    """knative/serving issue 15269."""
    said, _ = initialised(sim, "misplaced-annotations")
    assert "move it to spec.template.metadata.annotations" in said
    assert "write spec.template.spec.containerConcurrency" in said


def test_queue_proxy_s_share_of_a_small_limit_throttles_it(sim):
    """kserve/kserve pull request 608."""
    load = ("load.clients=30", "load.duration=12s", "load.warmup=2s")
    _, point = initialised(sim, "queue-proxy-percentage", "function.serviceTime=1ms", *load)
    assert point["bottleneck"] == "sidecar-cpu-limit"
    assert point["metrics"]["p50_ms"]["value"] == pytest.approx(99, abs=3)


def test_a_release_from_before_the_untap_leak_does_not_get_it(sim):
    said, point = initialised(sim, "fission-1.17", "load.rate=50")
    assert "v1.17.0 has no model" in said
    assert point["metrics"]["failures"]["value"] == 0 and point["metrics"]["pods_final"]["value"] < 15
