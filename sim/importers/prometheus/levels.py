"""Steady stretches of a function's history, pooled into measurements at different loads."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from sim.importers.prometheus.history import Component, Timings
from sim.importers.prometheus.telemetry import OUTERMOST_FIRST, Vantage
from sim.importers.rates.series import Array

Mask = NDArray[np.bool_]

_MOST_LEVELS = 5
_STEADY = 1.2
"""The most that the rate or the pods vary around a step, unless under a third of the history is so calm."""
_SAME_RATE, _APART = 0.05, 0.12
_FEWEST_AROUND_A_STEP, _FEWEST_IN_A_LEVEL = 30, 200
"""Requests."""
_LIGHTEST = 0.05
"""Of the busiest rate. Below this, latency is mostly that of cold connections and caches."""
_NEXT_TO_NONE = 0.002
"""Of the busiest rate."""
_INCIDENT_FAILURES, _INCIDENT_LATENCY = 0.01, 2.0
_NEARLY_ALL = 0.95


@dataclass(frozen=True)
class Latency:
    vantage: Vantage
    mean_s: float | None
    within: dict[float, float]
    """The share of the requests that took at most so many seconds."""


@dataclass(frozen=True)
class Level:
    """The steps that had about one rate, on one number of pods."""

    steps: Mask
    rate: float
    pods: int | None
    latency: Latency
    cores: float | None


def incident_steps(function: Component) -> Mask:
    """Those in which over 1% more of the requests failed than usually do, with an allowance for chance."""
    requests, failures = (each * function.steps.length for each in (function.requests, function.failures))
    usual = np.median((failures / np.maximum(requests, 1e-9))[requests > 0]) if requests.any() else 0.0
    expected = usual * requests
    return np.asarray(failures > expected + _INCIDENT_FAILURES * requests + 3 * np.sqrt(expected))


def _around(values: Array | Mask, reach: int) -> Array:
    return sliding_window_view(np.pad(values.astype(float), reach, "edge"), 2 * reach + 1)


def _reach(component: Component) -> int:
    """The steps on either side that a series averages over."""
    blur = max(max(each.window, each.step) for each in component.of("requests", "buckets", "cpu"))
    return max(1, math.ceil(blur / component.steps.length / 2))


def calm_steps(component: Component, rates: Array, usable: Mask) -> Mask:
    """Of the usable steps, those whose neighbours have about the same rate and pods."""
    variation = np.ones(len(rates))
    for series, slack in ((rates, _NEXT_TO_NONE * rates.max()), (component.pods, 0.0)):
        if series is not None:
            near = _around(np.nan_to_num(series), _reach(component)) + slack + 1e-9
            variation = np.maximum(variation, near.max(axis=1) / near.min(axis=1))
    most = max(_STEADY, float(np.quantile(variation[usable], 1 / 3))) if usable.any() else _STEADY
    return usable & (variation <= most)


def _steady_steps(function: Component) -> Mask:
    """Calm steps on a running function, with enough requests to measure and no incident nearby."""
    rates, reach = function.requests, _reach(function)
    usable = _around(rates, reach).sum(axis=1) * function.steps.length >= _FEWEST_AROUND_A_STEP
    usable &= ~_around(incident_steps(function), reach).any(axis=1)
    for series in (rates, function.pods):
        if series is not None:
            usable &= _around(np.nan_to_num(series), reach).min(axis=1) > 0
    return calm_steps(function, rates, usable)


def latency_in(steps: Mask, vantage: Vantage, timings: Timings) -> Latency | None:
    def pooled(part: Array | None, whole: Array | None) -> float | None:
        if part is None or whole is None:
            return None
        known = steps & np.isfinite(part) & (whole > 0)
        is_enough = known.any() and whole[known].sum() >= 0.5 * np.nansum(whole[steps])
        return float(part[known].sum() / whole[known].sum()) if is_enough else None

    every = timings.buckets.get(math.inf)
    shares = {bound: pooled(part, every) for bound, part in timings.buckets.items() if bound < math.inf}
    within = {bound: min(share, 1.0) for bound, share in shares.items() if share is not None}
    mean = pooled(timings.seconds, timings.requests)
    return Latency(vantage, mean, within) if mean or within else None


def without_spells(steps: Mask, timings: Timings) -> Mask:
    """A slow spell at a load that is usually quick is a cold start or a fault, not that load's doing."""
    if timings.seconds is None:
        return steps
    means = timings.seconds / np.where(timings.requests > 0, timings.requests, np.nan)
    known = steps & np.isfinite(means)
    return known & (means <= _INCIDENT_LATENCY * np.median(means[known])) if known.any() else steps


def levels_of(function: Component) -> list[Level]:
    """The busiest first, then others as unlike each other as can be, in all and for each pod."""
    timed = {at: timings for at in OUTERMOST_FIRST if (timings := function.timings(at))}
    rates, cores = function.requests, function.cores()
    free = _steady_steps(function) if timed and rates.any() else np.zeros(len(rates), bool)
    if not free.any():
        return []
    pods = (
        np.ones(len(rates)) if function.pods is None else np.maximum(np.nan_to_num(function.pods).round(), 1)
    )
    free &= rates >= _LIGHTEST * rates[free].max()
    places = np.column_stack([each / each[free].max() for each in (rates, rates / pods)])
    distances = _APART + places[:, 0]
    found: list[Level] = []
    while len(found) < _MOST_LEVELS and (candidates := free & (distances > _APART)).any():
        seed = np.where(candidates, distances, 0).argmax()
        steps = free & (pods == pods[seed]) & (abs(rates - rates[seed]) <= _SAME_RATE * rates[seed])
        free &= ~steps
        seen = [
            at for at, own in timed.items() if own.requests[steps].sum() >= _NEARLY_ALL * rates[steps].sum()
        ]
        if not seen or rates[steps].sum() * function.steps.length < _FEWEST_IN_A_LEVEL:
            continue
        steps = without_spells(steps, timed[seen[0]])
        if latency := latency_in(steps, seen[0], timed[seen[0]]):
            used = cores[steps & np.isfinite(cores)] if cores is not None else rates[:0]
            count = None if function.pods is None else int(pods[seed])
            mean_cores = float(used.mean()) if len(used) else None
            found.append(Level(steps, float(rates[steps].mean()), count, latency, mean_cores))
            apart = np.abs(places - places[seed]).max(axis=1)
            distances = np.minimum(distances, apart) if found[1:] else apart
    return found
