"""The HorizontalPodAutoscaler's arithmetic, and the loop that it closes."""

import pytest
from support import run_once

from sim.control.cluster.hpa import Stabilizer, propose
from sim.schema.kubernetes import Hpa, HpaBehavior


@pytest.mark.parametrize(
    ("loads", "unready", "missing", "proposal"),
    [
        ([0.55, 0.55], 0, 0, 2),  # within 10%
        ([0.56, 0.56], 0, 0, 3),
        ([2.0, 2.0], 0, 0, 8),
        ([0.1] * 4, 0, 0, 1),
        ([0.9, 0.9], 2, 0, 4),  # the unready count as idle, and the direction flips
        ([2.0, 2.0], 2, 0, 8),
        ([0.1] * 3, 0, 1, 3),  # the missing one counts as fully busy
        ([], 2, 0, 2),
    ],
)
def test_proposal(loads, unready, missing, proposal):
    assert propose(len(loads) + unready + missing, 50, loads, unready, missing) == proposal


def test_each_direction_has_its_own_tolerance():
    behavior = HpaBehavior.model_validate({"scaleUp": {"tolerance": "50m"}, "scaleDown": {"tolerance": 0.5}})
    assert [propose(10, 50, [load] * 10, 0, 0, behavior) for load in (0.52, 0.54, 0.3, 0.2)] == [
        10,
        11,
        10,
        4,
    ]


def follow(settings, current, proposals):
    stabilizer = Stabilizer(Hpa.model_validate({"maxReplicas": 100, **settings}), current)
    return [
        current := stabilizer.decide(15.0 * tick, current, wanted) for tick, wanted in enumerate(proposals, 1)
    ]


def test_growth_is_capped_differently_with_and_without_behavior():
    assert follow({}, 1, [50] * 5) == [4, 8, 16, 32, 50]
    assert follow({"behavior": {}}, 1, [50] * 5) == [5, 10, 20, 40, 50]


@pytest.mark.parametrize("settings", [{}, {"behavior": {}}])
def test_shrinking_waits_five_minutes(settings):
    assert follow(settings, 10, [2] * 21) == [10] * 19 + [2, 2]


def test_a_policy_counts_changes_over_its_period():
    rules = {"stabilizationWindowSeconds": 0, "policies": [{"type": "Pods", "value": 2, "periodSeconds": 45}]}
    assert follow({"behavior": {"scaleDown": rules}}, 10, [1] * 7) == [8, 8, 8, 6, 6, 6, 4]


def test_the_proxy_scales_to_its_target_after_the_metric_lag():
    stages = [
        {"duration": "60s", "target": 100},
        {"duration": "0s", "target": 900},
        {"duration": "2m", "target": 900},
    ]
    replicas = run_once(
        timeline=True,
        proxy={
            "cpu": {"perRequest": "1ms", "request": "500m"},
            "hpa": {"maxReplicas": 9, "cpuUtilization": 50},
        },
        load={"rate": 100, "stages": stages},
    ).timeline["proxy_replicas"]
    assert 60 + 15 <= replicas.index(4) <= 60 + 45 + 3
    assert replicas[-1] == 4
