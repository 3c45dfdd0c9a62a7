"""The scale on which each metric's error is measured, and how large an error to expect before any fit."""

from dataclasses import dataclass

from sim.schema.calibration import Family


@dataclass(frozen=True)
class ErrorScale:
    floor: float
    """Errors are differences of log(value + floor), so that values far below the floor count as zero."""
    typical: float
    """The residual error of a good model, which a fit starts from."""
    unmeasured: float
    """The residual error assumed of a family that the fit had no figure of."""


SCALES: dict[Family, ErrorScale] = {
    "throughput": ErrorScale(1e-3, 0.02, 0.10),
    "offered": ErrorScale(1e-3, 0.005, 0.005),
    "latency": ErrorScale(1e-3, 0.03, 0.10),
    "tail": ErrorScale(1e-3, 0.05, 0.20),
    "cpu": ErrorScale(1e-3, 0.05, 0.20),
    "memory": ErrorScale(0.1, 0.05, 0.30),
    "errors": ErrorScale(0.005, 0.20, 0.30),
    "ratios": ErrorScale(0.1, 0.10, 0.15),
    "counts": ErrorScale(1.0, 0.10, 0.0),
}

_TAIL = ("p90_ms", "p95_ms", "p99_ms", "p999_ms", "max_ms")


def family_of(path: str, keeps_up: bool = False) -> Family:
    """`keeps_up`: the load is an open loop that is served in full, so its rate says nothing of the system."""
    metric = path.rpartition(".")[2]
    if metric in ("rps", "goodput", "requests"):
        return "offered" if keeps_up else "throughput"
    if metric.endswith(_TAIL):
        return "tail"
    if metric.endswith(("_ms", "in_flight_mean")):
        return "latency"
    if metric.endswith(("_cores", "_mib")):
        return "cpu" if metric.endswith("_cores") else "memory"
    if metric == "error_ratio":
        return "errors"
    return "ratios" if metric.endswith(("_ratio", "_per_request")) else "counts"
