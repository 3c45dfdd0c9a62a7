"""Conditions on metrics, such as `p99_ms < 200`."""

import difflib
import math
import operator
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator

from sim.schema.metrics import METRICS, POD_METRICS, REQUEST_METRICS, SCOPES
from sim.schema.units import parse_duration

EACH = "*"
"""In place of a name: each function, load or phase by itself."""

_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}
_FORM = re.compile(r"(.+?)(<=|>=|==|<|>)\s*(-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?)\s*(%?)")
_BETTER_WHEN_HIGHER = ("requests", "rps", "goodput", "hit_ratio")
_TOTALS = (
    *("requests", "failures", "cold_requests", "retries", "dropped", "wasted_requests", "oom_kills"),
    *("pod_seconds", "pool_pod_seconds", "cold_starts", "specializations", "mode_switches"),
    *("index_misses", "quarantines", "executor_429s"),
)
_MEANS = (
    *("rps", "goodput", "in_flight_mean", "pod_cpu_cores"),
    *("proxy_cpu_cores", "proxy_replicas_mean", "proxy_memory_mean_mib"),
)
_SHORTEST_WINDOW = 1.0


def split_metric(path: str) -> tuple[str | None, str | None, str]:
    """Split `phase.burst.p99_ms` into scope, name and metric; the first two are None for a bare metric.

    Raises ValueError, with the nearest known name, if there is no such metric.
    """
    owner, _, metric = path.rpartition(".")
    scope, _, name = owner.partition(".")
    if owner and (scope not in (*SCOPES, "window") or not name):
        raise ValueError(
            f"{path!r} is no metric; write {metric}, window.1m.{metric}, "
            f"or function., load. or phase.NAME.{metric}"
        )
    if scope == "window" and parse_duration(name) < _SHORTEST_WINDOW:
        raise ValueError(f"a window of {name} is too short; write at least 1s")
    known = {"load": [*REQUEST_METRICS], "function": [*REQUEST_METRICS, *POD_METRICS]}.get(scope, [*METRICS])
    if metric not in known:
        nearest = difflib.get_close_matches(metric, known, n=1) or ["p99_ms"]
        raise ValueError(f"{path!r} is no metric; write one such as {nearest[0]}")
    return scope or None, name or None, metric


def is_better_when_higher(path: str) -> bool:
    return path.rpartition(".")[2] in _BETTER_WHEN_HIGHER


def is_total(path: str) -> bool:
    """Whether the metric is a count or a sum, which grows with the length of the run."""
    metric = path.rpartition(".")[2]
    return not path.startswith("window.") and (metric in _TOTALS or metric.startswith("fallbacks"))


def is_mean(path: str) -> bool:
    """Whether the metric is a mean over the time of the run."""
    return not path.startswith("window.") and path.rpartition(".")[2] in _MEANS


@dataclass(frozen=True)
class Threshold:
    metric: str
    """A metric, perhaps with its scope in front."""
    comparison: str
    bound: float
    scope: str | None
    owner: str | None
    """The name of the function, load or phase, or the length of the window."""
    bare_metric: str

    @staticmethod
    @lru_cache(maxsize=4096)
    def parse(text: str) -> "Threshold":
        match = _FORM.fullmatch(text.strip()) if len(text) < 500 else None
        if not match:
            raise ValueError(
                f'{text!r} is no threshold; write a metric, < or >, and a number: "p99_ms < 200"'
            )
        metric = match[1].strip()
        parts = split_metric(metric)
        if match[4] and not metric.endswith("_ratio"):
            raise ValueError(f"only a ratio can be a percentage; remove the % from {text!r}")
        return Threshold(metric, match[2], float(match[3]) / (100 if match[4] else 1), *parts)

    def holds(self, value: float | None) -> bool:
        """Whether the value meets the bound. A metric with no data fails."""
        return value is not None and bool(_COMPARE[self.comparison](value, self.bound))

    def excess(self, value: float) -> float:
        """How far the value is past the bound, as a part of the bound; negative within it."""
        over = (value - self.bound) / (abs(self.bound) or 1.0)
        return abs(over) if self.comparison == "==" else over if self.is_ceiling else -over

    @property
    def is_ceiling(self) -> bool:
        return not self.comparison.startswith(">")


def describe_breach(text: str, value: float | None, names: Sequence[str] = ()) -> str:
    """`p99_ms < 200 fails for api, at 4,443 ms`. `names` are those that breach it, the worst first."""
    if value is None:
        return f"{text.strip()} fails, since there is no data for it"
    metric = re.split("[<>=]", text)[0].strip()
    figure = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    figure = f"{100 * value:.3g}%" if metric.endswith("_ratio") else figure + " ms" * metric.endswith("_ms")
    return f"{text.strip()} fails{f' for {names[0]}' if names else ''}, at {figure}{and_others(names)}"


def and_others(names: Sequence[str]) -> str:
    """The end of a sentence about the first of the names, which adds the rest."""
    more = f" and {len(names) - 4} more" if names[4:] else ""
    return f", and also for {', '.join(names[1:4])}{more}" if names[1:] else ""


def window_metrics(thresholds: Iterable[str]) -> list[str]:
    """The `window.` metrics that a run must record: those of the thresholds, and each window's failures."""
    windowed = [each for each in map(Threshold.parse, thresholds) if each.scope == "window"]
    failures = [f"window.{each.owner}.error_ratio" for each in windowed]
    return sorted({*(each.metric for each in windowed), *failures})


def _can_go_either_way(text: str) -> str:
    threshold = Threshold.parse(text)
    is_ratio = threshold.metric.endswith("_ratio")
    highest = 1.0 if is_ratio else math.inf
    outcomes = {threshold.holds(value) for value in (0.0, highest, min(max(threshold.bound, 0.0), highest))}
    if len(outcomes) == 1:
        fault = f"{text.strip()!r} can never {'fail' if True in outcomes else 'hold'}"
        if is_ratio and threshold.bound > 1 and "%" not in text:
            raise ValueError(f"{fault}, since a ratio is at most 1; write {text.strip()}% for a percentage")
        span = "from 0 to 100%" if is_ratio else "never negative"
        raise ValueError(f"{fault}, since {threshold.bare_metric} is {span}; write another bound")
    if threshold.scope == "window" and threshold.is_ceiling == is_better_when_higher(threshold.metric):
        worst, sign = ("lowest", ">") if threshold.is_ceiling else ("highest", "<")
        raise ValueError(
            f"{threshold.metric} is the {worst} value of any window; bound it with {sign}, or use a phase"
        )
    return text


ThresholdText = Annotated[str, AfterValidator(_can_go_either_way)]
