"""Conditions on metrics, such as `p99_ms < 200`."""

import difflib
import operator
import re
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator

from sim.schema.metrics import METRICS, POD_METRICS, REQUEST_METRICS, SCOPES

_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}
_FORM = re.compile(r"(.+?)(<=|>=|==|<|>)\s*(-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?)\s*(%?)")


def split_metric(path: str) -> tuple[str | None, str | None, str]:
    """`phase.burst.p99_ms` as scope, name and metric; the first two are None for a bare metric.

    Raises ValueError, with the nearest known name, if there is no such metric.
    """
    owner, _, metric = path.rpartition(".")
    scope, _, name = owner.partition(".")
    if owner and (scope not in SCOPES or not name):
        raise ValueError(f"{path!r} is no metric; write {metric}, or function., load. or phase.NAME.{metric}")
    known = {"load": [*REQUEST_METRICS], "function": [*REQUEST_METRICS, *POD_METRICS]}.get(scope, [*METRICS])
    if metric not in known:
        nearest = difflib.get_close_matches(metric, known, n=1) or ["p99_ms"]
        raise ValueError(f"{path!r} is no metric; write one such as {nearest[0]}")
    return scope or None, name or None, metric


@dataclass(frozen=True)
class Threshold:
    metric: str
    """A metric, perhaps with its scope in front."""
    comparison: str
    bound: float

    @classmethod
    def parse(cls, text: str) -> "Threshold":
        match = _FORM.fullmatch(text.strip()) if len(text) < 500 else None
        if not match:
            raise ValueError(
                f'{text!r} is no threshold; write a metric, < or >, and a number: "p99_ms < 200"'
            )
        metric = match[1].strip()
        split_metric(metric)
        if match[4] and not metric.endswith("_ratio"):
            raise ValueError(f"only a ratio can be a percentage; remove the % from {text!r}")
        return cls(metric, match[2], float(match[3]) / (100 if match[4] else 1))

    def holds(self, value: float | None) -> bool:
        """A metric with no data fails."""
        return value is not None and bool(_COMPARE[self.comparison](value, self.bound))

    @property
    def is_ceiling(self) -> bool:
        return not self.comparison.startswith(">")


def _is_threshold(text: str) -> str:
    Threshold.parse(text)
    return text


ThresholdText = Annotated[str, AfterValidator(_is_threshold)]
