"""Named series of rates, whichever file they came from."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean, median

from pydantic import JsonValue

from sim.importers.quantities import tidy
from sim.importers.text import listed, shown
from sim.schema.errors import InputError

Series = dict[float, float]
"""Rates by time."""

_COUNTER = re.compile(r"[\w:]+_(?:total(?:\{.*\})?|count\{.*\})")


@dataclass
class Rates:
    tool: str
    format: str
    series: dict[str, Series]
    warnings: list[str] = field(default_factory=list)

    def trace(self, name: str | None = None) -> list[tuple[float, float]]:
        """Seconds from the first point, and the rate of one series or of all together."""
        chosen = list(self.series) if name is None else self._matching(name)
        summed: Series = {}
        for series in chosen:
            for time, rate in self.series[series].items():
                summed[time] = summed.get(time, 0.0) + rate
        if len(summed) < 2:
            raise InputError("a trace needs rates at two times or more; export a longer range")
        start = min(summed)
        return [(round(time - start, 3), tidy(summed[time])) for time in sorted(summed)]

    def _matching(self, name: str) -> list[str]:
        found = (
            [name]
            if name in self.series
            else [s for s in self.series if f'"{name}"' in s or f"{name}," in f"{s[:-1]},"]
        )
        if len(found) != 1:
            problem = "several series match" if found else "no series is named"
            raise InputError(f"{problem} {shown(name)}; write one of {listed(found or list(self.series))}")
        return found

    def statistics(self) -> dict[str, float]:
        """Of the sum of the series."""
        times, rates = zip(*self.trace(), strict=True)
        return {
            "series": len(self.series),
            "step_s": round(median(later - earlier for earlier, later in pairwise(times)), 3),
            "points": len(times),
            "duration_s": times[-1],
            "mean_value": fmean(rates),
            "max_value": max(rates),
        }

    def as_json(self) -> dict[str, JsonValue]:
        described: dict[str, JsonValue] = {"tool": self.tool, "format": self.format, **self.statistics()}
        return described | {"names": [*self.series], "warnings": [*self.warnings]}


def check(rates: Rates) -> None:
    """Turns counters into rates, and warns of what may mislead."""
    for name, series in rates.series.items():
        points = sorted(series.items())
        steps = list(pairwise(points))
        if _COUNTER.fullmatch(name) and steps and sum(b[1] < a[1] for a, b in steps) <= len(steps) / 10:
            # As in Prometheus, a fall is a restart from zero.
            rates.series[name] = {
                a[0]: (b[1] - a[1] if b[1] >= a[1] else b[1]) / (b[0] - a[0]) for a, b in steps
            }
            rates.warnings.append(f"{shown(name)} is a counter, so its increase per second is used")
        elif re.search(r"(?i)(?:count|^requests|^hits)$", name):
            rates.warnings.append(
                f"{shown(name)} is taken as a rate; if it is a count for each step, set `scale`"
            )
        elif len(steps) >= 10 and all(b[1] > a[1] for a, b in steps):
            rates.warnings.append(
                f"{shown(name)} only ever rises; if it is a counter, export its rate() instead"
            )
    times = [time for time, _ in rates.trace()]
    gaps = [later - earlier for earlier, later in pairwise(times)]
    if max(gaps) > 2.5 * median(gaps):
        rates.warnings.append(
            f"it has gaps of up to {max(gaps):g} s, through which the rate before them holds"
        )
