"""Costs that can be read off a history without simulating it."""

from dataclasses import dataclass

import numpy as np

from sim.importers.prometheus.history import Component
from sim.importers.prometheus.levels import Latency, calm_steps, incident_steps, latency_in, without_spells
from sim.importers.prometheus.telemetry import OUTERMOST_FIRST
from sim.importers.rates.series import Array

_USUAL_SIGMA = 0.25
_FEWEST_STEPS = 5
_QUIET = 0.1
"""Of the highest rate for each pod. Only a pod this quiet shows what it uses with no requests."""


@dataclass(frozen=True)
class CpuCost:
    per_request_s: float
    idle_cores: float
    """Of one pod."""


def cpu_cost(component: Component, cores: Array | None, rates: Array) -> CpuCost | None:
    """The slope of cores against the rate, since a plain quotient includes what an idle pod uses.

    With no quiet time, idle use cannot be told from dearer requests at light load, so the quotient
    of the busy times stands in.
    """
    from scipy.optimize import nnls

    if cores is None:
        return None
    pods = np.ones(len(rates)) if component.pods is None else np.nan_to_num(component.pods)
    known = calm_steps(component, rates, np.isfinite(cores) & (pods > 0))
    if known.sum() < _FEWEST_STEPS or not rates[known].any():
        return None
    cores, rates, pods = cores[known], rates[known], pods[known]
    each = rates / pods
    if np.quantile(each, 0.02) > _QUIET * each.max():
        busy = each >= np.quantile(each, 0.75)
        return CpuCost(float(cores[busy].sum() / rates[busy].sum()), 0.0) if cores[busy].any() else None
    (slope, idle), _ = nnls(np.column_stack([rates, pods]), cores)
    return CpuCost(float(slope), float(idle)) if slope > 0 else None


def light_latency(function: Component) -> Latency | None:
    """In the quieter half of the time, and as near to the application as it was timed."""
    for vantage in reversed(OUTERMOST_FIRST):
        timings = function.timings(vantage)
        if timings and (steps := (timings.requests > 0) & ~incident_steps(function)).any():
            steps &= timings.requests <= np.median(timings.requests[steps])
            if latency := latency_in(without_spells(steps, timings), vantage, timings):
                return latency
    return None


def lognormal_of(latency: Latency) -> tuple[float, float]:
    """The mean and sigma that come nearest to the buckets' shares. A recorded mean is kept."""
    from scipy.special import ndtr

    if latency.mean_s and not latency.within:
        return latency.mean_s, _USUAL_SIGMA
    bounds, shares = np.array(list(latency.within.items())).T
    means = [latency.mean_s] if latency.mean_s else np.geomspace(bounds[0] / 4, 4 * bounds[-1], 400)
    mean, sigma = (each.reshape(-1, 1) for each in np.meshgrid(means, np.arange(0.05, 1.51, 0.01)))
    misfit = ((ndtr(np.log(bounds / mean) / sigma + sigma / 2) - shares) ** 2).sum(axis=1)
    best = np.argmin(misfit + 1e-4 * np.log(sigma[:, 0] / _USUAL_SIGMA) ** 2)  # one full bucket fits many
    return float(mean[best, 0]), round(float(sigma[best, 0]), 2)
