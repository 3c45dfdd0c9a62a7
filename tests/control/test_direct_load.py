"""A load that is aimed straight at the pods."""

import pytest
from support import assert_conserved, experiment

PLATFORMS = {
    "go-proxy": {"pods": 2},
    "knative": {"knative": {"min-scale": 2, "max-scale": 2}},
    "fission": {"pods": 2, "fission": {"executor": "newdeploy", "minScale": 2, "maxScale": 2}},
}


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_direct_load_takes_the_pods_in_turn_and_pays_for_nothing_in_front(platform):
    outcome = assert_conserved(
        experiment(
            platform=platform,
            ingress={"serviceTime": "50ms"},
            proxy={"cpu": {"perRequest": "50ms"}},
            function={"serviceTime": "15ms", "workers": 1, **PLATFORMS[platform]},
            load={"direct": True, "rate": 100, "arrivals": "even", "duration": "2s"},
        )
    )
    assert outcome.metrics["max_ms"] == pytest.approx(15)
    assert outcome.metrics["failures"] == outcome.metrics["proxy_cpu_cores"] == 0
