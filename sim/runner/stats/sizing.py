"""Requests and limits for one proxy replica, by the rules of kplane's benchmark (kplane-dev/bench)."""

import math
from collections.abc import Mapping

from sim.schema.result import Estimate, Point, Sizing

_REQUEST_HEADROOM = 0.1
_LIMIT_HEADROOM = 0.2
_MILLICORE_STEP = 10


def _value(metrics: Mapping[str, Estimate], name: str) -> float:
    return (metrics[name].value if name in metrics else None) or 0.0


def _peak(point: Point, name: str) -> tuple[float, str]:
    """A phase can lie in the warm-up, which the whole run's figure leaves out."""
    peaks = [(_value(metrics, name), f"phase {phase}") for phase, metrics in point.phases.items()]
    return max([*peaks, (_value(point.metrics, name), "the run")], key=lambda peak: peak[0])


def _millicores(cores: float) -> str:
    return f"{math.ceil(round(cores * 1000, 6) / _MILLICORE_STEP) * _MILLICORE_STEP}m"


def _mebibytes(mib: float) -> str:
    return f"{math.ceil(round(mib, 6))}Mi"


def recipe(point: Point) -> list[Sizing]:
    """Requests cover the phase named `steady`, or else the whole run, and limits cover the peak.

    A resource to which the model gives no cost gets no lines.
    """
    steady = point.phases.get("steady", point.metrics)
    during = "phase steady" if "steady" in point.phases else "the run"
    lines = []
    peak, when = _peak(point, "proxy_cpu_peak_cores")
    if cpu := _value(steady, "proxy_cpu_cores") / (_value(steady, "proxy_replicas_mean") or 1):
        rule = f"mean CPU of a replica in {during}, {cpu:.3g} cores"
        lines.append(Sizing(key="requests.cpu", value=_millicores(cpu), rule=rule))
    if peak := max(peak, cpu):
        rule = f"the busiest second of a replica in {when}, {peak:.3g} cores, + {_LIMIT_HEADROOM:.0%}"
        if point.bottleneck in ("proxy-cpu", "proxy-cpu-limit"):
            rule += "; it was short of CPU, so it needs more than this"
        lines.append(Sizing(key="limits.cpu", value=_millicores(peak * (1 + _LIMIT_HEADROOM)), rule=rule))
    peak, when = _peak(point, "proxy_memory_mib")
    if memory := _value(steady, "proxy_memory_mean_mib"):
        rule = f"mean memory of a replica in {during}, {memory:,.1f} MiB, + {_REQUEST_HEADROOM:.0%}"
        lines.append(
            Sizing(key="requests.memory", value=_mebibytes(memory * (1 + _REQUEST_HEADROOM)), rule=rule)
        )
    if peak := max(peak, memory):
        rule = f"peak memory of a replica in {when}, {peak:,.1f} MiB, + {_LIMIT_HEADROOM:.0%}"
        if _value(point.metrics, "oom_kills") > _value(point.metrics, "pod_oom_kills"):
            rule += "; it was killed at its limit, so it needs more than this"
        lines.append(Sizing(key="limits.memory", value=_mebibytes(peak * (1 + _LIMIT_HEADROOM)), rule=rule))
    return lines
