"""What each load generator means by latency and rate, and the simulation's results in those terms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from sim.schema.metrics import PERCENTILES
from sim.schema.outcome import Latencies, Metrics, Outcome

_ALL = ("ok", "rejected", "unanswered")
_ANSWERED = ("ok", "rejected")
_OK = ("ok",)
_LATENCY = ("mean_ms", *PERCENTILES, "max_ms")
_CUT_OFF, _TIMED_OUT = "client graceful-stop", "timeout client"
_MOST_SYNTHETIC = 1_000

WRK_TIMEOUT_S = 2.0


@dataclass(frozen=True)
class Convention:
    """What one load generator counts and times."""

    timed: tuple[str, ...] = _ALL
    """The kinds of request in its latency statistics."""
    counted: tuple[str, ...] = _ALL
    """The kinds of request in its headline rate."""
    over: Literal["run", "window", "sends"] = "run"
    """Its rate is of the requests sent, over the whole `run` to the last ending or over the time of the
    `sends`; or of those that ended inside the `window`."""
    goodput_over: Literal["run", "sends"] = "run"
    connecting: bool = True
    """Whether latency includes the time to connect."""
    longest_s: float | None = None
    """Slower responses are left out of its latency statistics."""
    synthetic: bool = False
    """Whether it adds samples for the requests that a slow response held back, as wrk 4 does."""
    counts_cut_off: bool = False
    """Whether its rate counts the requests that it abandons at the end. No tool counts them as failures."""
    ranks_successes: bool = False
    """Whether its percentiles and maximum are of the successes alone, whatever its mean covers."""
    sees_truncation: bool = False
    """Whether it notices a stream that a timeout ended under the status 200, as gRPC does by its trailers."""


CONVENTIONS = {
    "k6": Convention(connecting=False),
    "hey": Convention(timed=_ANSWERED),
    "vegeta": Convention(over="sends"),
    "wrk": Convention(
        _ANSWERED, _ANSWERED, "window", connecting=False, longest_s=WRK_TIMEOUT_S, synthetic=True
    ),
    "wrk-long-timeout": Convention(_ANSWERED, _ANSWERED, "window", connecting=False, synthetic=True),
    "wrk2": Convention(_ANSWERED, _ANSWERED, "window", connecting=False),
    "fortio": Convention(),
    "oha": Convention(timed=_ANSWERED, counts_cut_off=True),
    "locust": Convention(over="window"),
    "ab": Convention(),
    "jmeter": Convention(),
    "ghz": Convention(connecting=False, counts_cut_off=True, ranks_successes=True, sees_truncation=True),
    "ghz-count-errors": Convention(connecting=False, counts_cut_off=True, sees_truncation=True),
    "fission-benchmark": Convention(_OK, _OK, "sends", goodput_over="sends"),
}

TOOLS = (*CONVENTIONS, "table")
"""What a measurement's `tool` may be. `table` has the simulator's own meanings."""


def as_reported(tool: str | None, outcome: Outcome) -> Metrics:
    """All of the outcome's metrics, with rates and latencies as `tool` would have reported them.

    None, or a name with no convention, leaves them as they are.
    """
    metrics = dict(outcome.metrics)
    if (convention := CONVENTIONS.get(tool or "")) is None:
        return metrics
    if "truncated" in outcome.latencies and outcome.latencies["truncated"].counts:
        outcome = _with_truncated_as("rejected" if convention.sees_truncation else "ok", outcome)
        metrics = dict(outcome.metrics)
    cut_off = outcome.errors[_CUT_OFF].count if _CUT_OFF in outcome.errors else 0
    if cut_off:
        outcome = _without_cut_off(outcome, cut_off)
        metrics = dict(outcome.metrics)
    counts = {kind: sum(histogram.counts) for kind, histogram in outcome.latencies.items()}
    metrics |= _rates(convention, outcome, counts, cut_off) | _latencies(convention, outcome, counts)
    if convention.ranks_successes:
        metrics |= {name: metrics.get(f"ok_{name}") for name in _LATENCY[1:]}
    for name in [name for name in metrics if name.startswith("ttfb_")]:  # k6 and hey time it from the send
        if tool in ("k6", "hey") and (value := metrics[name]) is not None:
            metrics[name] = max(0.0, value - outcome.connect_ms)
    if not convention.connecting:
        for name in (*_LATENCY, *(f"ok_{name}" for name in _LATENCY)):
            if (value := metrics.get(name)) is not None:
                metrics[name] = max(0.0, value - outcome.connect_ms)
    return metrics


def _with_truncated_as(kind: str, outcome: Outcome) -> Outcome:
    """The outcome with the streams that were ended under the status 200 counted among this kind."""
    latencies = dict(outcome.latencies)
    truncated, others = latencies.pop("truncated"), latencies[kind]
    latencies[kind] = Latencies(
        others.values + truncated.values, others.counts + truncated.counts, others.total + truncated.total
    )
    outcome = replace(outcome, metrics=dict(outcome.metrics), latencies=latencies)
    if kind == "ok":
        metrics = outcome.metrics
        requests = sum(sum(histogram.counts) for histogram in latencies.values())
        failures = requests - sum(latencies["ok"].counts)
        metrics |= {"failures": failures, "error_ratio": failures / requests}
        metrics |= {f"ok_{name}": value for name, value in _summary(*_samples_ms(outcome, _OK)).items()}
        if (ended := metrics["rps"]) is not None:
            metrics["goodput"] = ended * (1 - failures / requests)
    return outcome


def _without_cut_off(outcome: Outcome, cut_off: int) -> Outcome:
    """The outcome without the requests that were abandoned at the end of the load.

    They are taken to be the slowest of the unanswered ones, after those that timed out.
    """
    unanswered = outcome.latencies["unanswered"]
    values, counts = np.array(unanswered.values), np.array(unanswered.counts)
    timed_out = outcome.errors[_TIMED_OUT].count if _TIMED_OUT in outcome.errors else 0
    as_slow = np.cumsum(counts[::-1])[::-1]
    kept = counts - (
        np.clip(as_slow - timed_out, 0, cut_off) - np.clip(as_slow - counts - timed_out, 0, cut_off)
    )
    total = unanswered.total * float(values @ kept) / (float(values @ counts) or 1)
    latencies = outcome.latencies | {"unanswered": Latencies(unanswered.values, kept.tolist(), total)}
    requests = sum(sum(histogram.counts) for histogram in latencies.values())
    failures = requests - sum(latencies["ok"].counts)
    metrics = outcome.metrics | {"requests": requests, "failures": failures}
    metrics["error_ratio"] = failures / requests if requests else None
    outcome = replace(outcome, metrics=metrics, latencies=latencies)
    metrics |= (
        _summary(*_samples_ms(outcome, _ALL)) if failures else {n: metrics.get(f"ok_{n}") for n in _LATENCY}
    )
    return outcome


def _rates(convention: Convention, outcome: Outcome, counts: dict[str, int], cut_off: int) -> Metrics:
    start, end = outcome.window_s
    counted, sent = sum(counts.get(kind, 0) for kind in convention.counted), sum(counts.values())
    if convention.over == "window":
        ended = outcome.metrics.get("rps")
        return {"rps": ended * counted / sent} if ended is not None and sent else {}
    counted += cut_off if convention.counts_cut_off else 0
    spans = {"run": max(end, outcome.last_ending_s) - start, "sends": end - start}
    rps_span, goodput_span = spans[convention.over], spans[convention.goodput_over]
    return {
        "rps": counted / rps_span if rps_span > 0 else None,
        "goodput": counts.get("ok", 0) / goodput_span if goodput_span > 0 else None,
    }


def _latencies(convention: Convention, outcome: Outcome, counts: dict[str, int]) -> Metrics:
    present = {kind for kind, count in counts.items() if count}
    timed = sorted(present.intersection(convention.timed))
    if not timed:
        return dict.fromkeys(_LATENCY)
    if not convention.synthetic:
        if len(timed) == len(present):
            return {}
        if timed == ["ok"]:
            return {name: outcome.metrics.get(f"ok_{name}") for name in _LATENCY}
    values, weights = _samples_ms(outcome, timed)
    gap = float(np.average(values, weights=weights))
    if convention.longest_s is not None:
        kept = values <= 1000 * convention.longest_s
        values, weights = values[kept], weights[kept]
    if convention.synthetic and gap > 0:
        values, weights = _with_synthetic_samples(values, weights, gap)
    return _summary(values, weights)


def _samples_ms(outcome: Outcome, kinds: Sequence[str]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The latencies of these kinds of request, and how often each occurred."""
    values = np.concatenate([outcome.latencies[kind].values for kind in kinds])
    weights = np.concatenate([outcome.latencies[kind].counts for kind in kinds]).astype(float)
    # A bucket's middle is only near its samples, so scale all to the exact sum.
    if from_buckets := float(values @ weights):
        values = values * sum(outcome.latencies[kind].total for kind in kinds) / from_buckets
    return 1000 * values[weights > 0], weights[weights > 0]


def _with_synthetic_samples(
    values: NDArray[np.float64], weights: NDArray[np.float64], gap: float
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """wrk's `stats_correct`: a response of n gaps also counts as n - 1, n - 2, ... gaps, down to over one."""
    all_values, all_weights = [values], [weights]
    for value, weight in zip(values, weights, strict=True):
        if (added := int(np.ceil(value / gap)) - 2) > 0:
            steps = np.linspace(1, added, min(added, _MOST_SYNTHETIC))
            all_values.append(value - gap * steps)
            all_weights.append(np.full(len(steps), weight * added / len(steps)))
    return np.concatenate(all_values), np.concatenate(all_weights)


def _summary(values_ms: NDArray[np.float64], weights: NDArray[np.float64]) -> Metrics:
    if not len(values_ms):
        return dict.fromkeys(_LATENCY)
    order = np.argsort(values_ms)
    values_ms, ranks = values_ms[order], np.cumsum(weights[order])
    return {
        "mean_ms": float(np.average(values_ms, weights=weights[order])),
        **{name: float(values_ms[np.searchsorted(ranks, q * ranks[-1])]) for name, q in PERCENTILES.items()},
        "max_ms": float(values_ms[-1]),
    }
