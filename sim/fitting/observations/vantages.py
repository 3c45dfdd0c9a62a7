"""A run's latency as a component's own histogram has it, which leaves out the time spent outside it."""

from collections.abc import Iterable

import numpy as np

from sim.schema.calibration import Measurement
from sim.schema.metrics import BOTTLENECKS
from sim.schema.outcome import Metrics, Outcome

_IN_THE_APPLICATION = (
    *("service", "pod-cpu", "pod-cpu-limit", "pod-workers", "pod-backlog", "pod-streams", "pod-down"),
    *("host-cpu", "batch-fill", "batch-queue"),
)
_IN_THE_POD = (*_IN_THE_APPLICATION, "sidecar-work", "sidecar-cpu", "sidecar-cpu-limit")
_BEFORE_THE_PROXY = ("client", "ingress")
_ADMISSION = "pod-concurrency"


def share_name(bound_s: float, recorded: float) -> str:
    """Names the smaller side of a bound, whose relative error tells more."""
    return f"{'within' if recorded <= 0.5 else 'over'}_{1000 * bound_s:g}ms_ratio"


def shares_of(measurement: Measurement) -> dict[str, float]:
    return {
        share_name(bound, share): round(min(share, 1 - share), 9)
        for bound, share in measurement.within.items()
    }


def as_seen(measurement: Measurement, outcome: Outcome, pod_rtt_s: float) -> Metrics:
    """Those of `shares_of`, and `mean_ms`, as the measurement's tool would have seen this run."""
    if not (measurement.within or measurement.is_from_production):
        return {}
    kinds = outcome.latencies.values()
    values = 1000 * np.concatenate([each.values for each in kinds])
    counts = np.concatenate([each.counts for each in kinds])
    if not counts.sum():
        return {}
    outside = _outside(measurement.tool, outcome, pod_rtt_s)
    mean = float(np.average(values, weights=counts)) - sum(outside.values())
    # Work outside delays every request about equally. Waits do not, so they are taken off in proportion.
    values = np.maximum(values - sum(ms for stage, ms in outside.items() if stage not in BOTTLENECKS), 1e-6)
    values *= max(mean, 0) / np.average(values, weights=counts)
    found: Metrics = {"mean_ms": max(mean, 0)} if outside else {}
    for bound, recorded in measurement.within.items():
        within = float(counts[values <= 1000 * bound].sum() / counts.sum())
        found[share_name(bound, recorded)] = within if recorded <= 0.5 else 1 - within
    return found


def _outside(tool: str | None, outcome: Outcome, pod_rtt_s: float) -> dict[str, float]:
    """The mean time in each stage that the tool does not see."""
    stages = outcome.stages_ms

    def other_than(inside: Iterable[str]) -> dict[str, float]:
        return {stage: ms for stage, ms in stages.items() if stage not in inside}

    if tool == "application-metrics":
        return other_than(_IN_THE_APPLICATION)
    if tool == "sidecar-metrics":
        # Requests wait for a slot in the activator while that is in the path, and otherwise in the sidecar.
        in_proxy = outcome.metrics.get("proxy_mode_ratio") or 0.0
        return other_than(_IN_THE_POD) | {_ADMISSION: in_proxy * stages.get(_ADMISSION, 0.0)}
    if tool == "proxy-metrics":
        before = {stage: ms for stage, ms in stages.items() if stage.startswith(_BEFORE_THE_PROXY)}
        return before | {"network": max(stages.get("network", 0.0) - 1000 * pod_rtt_s, 0.0)}
    return {}
