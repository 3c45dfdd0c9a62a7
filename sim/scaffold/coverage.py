"""What a history holds and lacks, in words."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime

import numpy as np

from sim.importers.manifests.draft import first_few
from sim.importers.prometheus.history import Component, History
from sim.importers.prometheus.telemetry import Kind, Telemetry
from sim.importers.quantities import duration_text

_WANTED: dict[str, tuple[tuple[Kind, ...], str]] = {
    "request rates": (("requests",), "the latency buckets' total is used"),
    "mean latency": (("seconds",), "only buckets can give the service time"),
    "latency buckets": (("buckets",), "the spread of the service time is a guess"),
    "pods": (("pods",), "they are taken to be as many as the autoscaler would keep"),
    "CPU": (("cpu",), "nothing shows how near a pod is to its cores"),
    "memory": (("memory",), "it is not simulated"),
    "pod start times": (("ready",), "startTime is a guess"),
}
"""Each with what follows from its absence."""
_MOSTLY_OURS = 0.8
_SUDDEN_STOP = 30
"""Requests in the step before a gap. A service that scales to zero has had none for a while."""


def coverage(history: History, called: Mapping[str, Component], telemetry: Telemetry) -> Iterator[str]:
    steps, rates = history.steps, np.sum([each.requests for each in called.values()], axis=0)
    start, end = (f"{datetime.fromtimestamp(steps.edges[at], UTC):%Y-%m-%d %H:%M}" for at in (0, -1))
    yield (
        f"found: {start} to {end} UTC in steps of {duration_text(steps.length)}, "
        f"with a mean of {rates.mean():,.4g} and a peak of {rates.max():,.4g} requests a second"
    )
    for what, (kinds, consequence) in _WANTED.items():
        series = [series for function in called.values() for series in function.of(*kinds)]
        lacking = [name for name, function in called.items() if not function.of(*kinds)]
        if series:
            names = {each.metric.names[0] if each.metric else each.source: None for each in series}
            yield f"found: {what}, in {first_few(list(names))}"
        elif what == "pods" and all(function.pods is not None for function in called.values()):
            yield "found: pods, counted by their CPU series"
            continue
        if lacking:
            yield f"not found: {what}{f' of {first_few(lacking)}' if series else ''}, so {consequence}"
    if any(function.has_statuses for function in called.values()):
        failed = sum(function.failures.sum() for function in called.values()) / rates.sum()
        yield f"found: errors, {100 * failed:.2g}% of the requests"
    else:
        yield "not found: errors, so no time is known to be an incident"
    if history.proxy.cores() is None:
        yield f"not found: the {telemetry.proxy}'s CPU, so its costs are the model's"
    else:
        yield f"found: the {telemetry.proxy}'s CPU"


def doubts(history: History, called: Mapping[str, Component]) -> Iterator[str]:
    steps = history.steps
    ours = sum(function.counted("proxy").sum() for function in called.values())
    if ours < _MOSTLY_OURS * (whole := history.proxy.counted("proxy").sum()):
        yield (
            f"{1 - ours / whole:.0%} of the proxy's requests go to other functions and are not replayed; "
            "add their manifests before you size the proxy"
        )
    elif history.strangers:
        names = first_few([series.name for series in history.strangers])
        yield f"no manifest names these series, so they are left out: {names}"
    total = steps.total(series for function in called.values() for series in function.of("requests"))
    if (
        total is not None
        and (stops := np.isnan(total[1:]) & (total[:-1] * steps.length > _SUDDEN_STOP)).any()
    ):
        first = datetime.fromtimestamp(steps.edges[stops.argmax() + 1], UTC)
        yield (
            f"the request rates break off at {first:%Y-%m-%d %H:%M} UTC, as when nothing scrapes them; "
            "each gap is replayed as no requests and then a sudden rise, so cut the range if that is wrong"
        )
