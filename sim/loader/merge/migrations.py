"""Keeps a stored calibrated model on the values that it was fitted with, when a default has changed since."""

from typing import Any

from sim.loader.merge.assignments import Assignment, assignments
from sim.loader.merge.draft import Draft
from sim.loader.merge.provenance import Layer
from sim.loader.yaml.sources import Place, SourceFile

# What release 0.1.0 gave a model that did not state these, on any platform and then by platform.
_ON_ANY: dict[str, Any] = {
    "proxy": {
        "cpu": {"cores": 1, "perWake": None, "perAccept": None, "gc": None},
        "memory": {"perRequest": None},
        "ports": None,
    },
    "function": {"cpu": {"cores": 1}, "sidecar": {"cpu": {"cores": 1}}},
}
_BY_PLATFORM: dict[str, dict[str, Any]] = {
    "fission": {
        "fission": {
            "router": {"rpc": {"time": "500us", "cpu": "100us"}},
            "executor": {"kubeClient": None, "cpu": None},
        }
    },
    "knative": {
        "proxy": {"cpu": {"cores": 2}, "hpa": None, "spread": "random"},
        "function": {"sidecar": {"cpu": {"cores": 4}}},
        "knative": {"ingress-balancing": "random"},
    },
}


def former_defaults(model: SourceFile, parents: Draft) -> Layer:
    """The layer to lay between a model and its bundled parents; empty unless release 0.1.0 fitted it."""
    data = model.document.data
    calibration = data.get("calibration")
    if not isinstance(calibration, dict) or not calibration.get("draws") or "routersim" in calibration:
        return ()
    platform = data.get("platform") or parents.get(("platform",))
    sections = (_ON_ANY, _BY_PLATFORM.get(str(platform), {}))
    no_gateway = Assignment(("ingress", "kind"), None, Place(model))  # a parent's `serviceTime` stays
    return no_gateway, *(item for section in sections for item in assignments((), section, Place(model)))
