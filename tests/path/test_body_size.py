"""Body sizes, as CPU time for each KiB."""

import pytest
from support import run_once

COST = {"cpu": {"perKiB": "10us"}}


@pytest.mark.parametrize(
    "payer",
    [
        {"ingress": {"serviceTime": "0s", "perKiB": "10us"}},
        {"ingress": {"kind": "istio", "cpu": {"perRequest": "0s", "perKiB": "10us"}}},
        {"proxy": COST},
        {"function": {"sidecar": COST}},
        {"function": COST},
    ],
)
def test_each_hop_pays_for_the_body_of_each_load(payer):
    loads = [{"name": "large", "burst": 1, "bodySize": "1Mi"}, {"name": "empty", "burst": 1, "start": "1s"}]
    by_load = run_once(load=loads, **payer).scopes["load"]
    assert (by_load["large"]["mean_ms"], by_load["empty"]["mean_ms"]) == pytest.approx((10.24, 0))
