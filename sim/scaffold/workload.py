"""What the reports give an experiment: its load, first guesses at costs, and how the tests were run."""

import math
import os
from pathlib import Path
from statistics import NormalDist

from sim.importers.documents import Object
from sim.importers.manifests.draft import Draft
from sim.importers.quantities import duration_text, rounded
from sim.importers.yaml_text import Commented
from sim.platforms import plugin_for
from sim.scaffold.contents import Contents
from sim.scaffold.measurements import Taken
from sim.schema import limits
from sim.schema.metrics import PERCENTILES

_GUESS_S, _GUESS_SIGMA, _GUESS_RATE = 0.04, 0.25, 50
_CALLER_GUESS = "5ms"
_REQUESTS_A_RUN = 200_000
_USUAL_PROXY_COST_S = 250e-6
_FAST_RPS = 3000
"""Past this, the models' default CPU costs would not carry the measured rate."""


def _clamped(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def _typical_ms(one: Taken) -> float | None:
    names = ("mean_ms", "ok_mean_ms", "p50_ms", "ok_p50_ms", "p90_ms", "p95_ms", "p99_ms")
    return next((one.values[name] for name in names if one.values.get(name)), None)


def _sigma(one: Taken) -> float:
    """The sigma of the lognormal through the median and the nearest percentile above it."""
    stated = {name: getattr(one.run, name) for name in one.run.coarse} | one.values
    for name in ("p90_ms", "p95_ms", "p99_ms"):
        if stated.get(name) and stated.get("p50_ms"):
            spread = math.log(stated[name]) - math.log(stated["p50_ms"])
            return round(_clamped(spread / NormalDist().inv_cdf(PERCENTILES[name]), 0.05, 1.5), 2)
    return _GUESS_SIGMA


def guess_costs(draft: Draft, taken: list[Taken]) -> None:
    """Writes values into the draft with which it runs before it is calibrated."""
    fitted = [one for one in taken if one.is_fitted]
    timed = [one for one in fitted if _typical_ms(one) and one.kind != "burst"]
    mean_s, sigma, reason = _GUESS_S, _GUESS_SIGMA, "no report gives a latency; write your own"
    stream: Object = {}
    if timed:
        quickest = min(timed, key=lambda one: _typical_ms(one) or 0)
        latency_ms = _typical_ms(quickest) or 0
        if 0 < (first_byte_ms := quickest.values.get("ttfb_mean_ms", 0)) < latency_ms:
            stream = {"chunks": 100, "perChunk": duration_text((latency_ms - first_byte_ms) / 100_000, 3)}
            latency_ms = first_byte_ms
        mean_s, sigma = _clamped(0.9 * latency_ms / 1000, 2e-5, 600), _sigma(quickest)
        reason = f"a first guess from {quickest.name}, which `sim calibrate` corrects"
    for function in draft.functions:
        if "calls" in function:
            function.assume(
                "serviceTime", _CALLER_GUESS, "its own work, apart from its calls; write your own"
            )
            continue
        if stream:
            function.assume("stream", stream, reason)
        lognormal = {"mean": duration_text(mean_s, 3), "sigma": sigma}
        function.assume("serviceTime", {"lognormal": lognormal}, reason)
    if (peak := max((one.rate for one in fitted), default=0)) > _FAST_RPS:
        proxy = draft.system.parsed().proxy
        # No replica can spend longer than this on a request and still reach the measured rate.
        longest = _clamped(proxy.replicas * proxy.cpu.usable_cores / peak, 2e-6, 0.01)
        guess = duration_text(min(longest / 2, _USUAL_PROXY_COST_S), 2)
        draft.system.assume("proxy.cpu.perRequest", guess, "a first guess from the top rate")


def how_tested(draft: Draft, taken: list[Taken]) -> Object:
    """The `tested` section, which asks what no report says."""
    steady = [one for one in taken if one.kind in ("clients", "rate")]
    if not steady:
        return {}
    function, plugin = draft.functions[0].parsed(), plugin_for(draft.platform)
    counts = {plugin.as_tested(function, None, one.run.in_flight or 1).get("pods") for one in steady}
    pods = None if len(counts) > 1 else counts.pop() or function.pods or 1
    return {
        "pods": Commented(pods, "assumed: the pods that served the tests; null if they came and went"),
        "throughProxy": Commented(True, "assumed: false if the tests went straight to a pod"),
    }


def replay(contents: Contents, folder: Path) -> Object:
    """A load that follows the whole of a rate export."""
    assert contents.rates is not None
    path = os.path.relpath(contents.path.resolve(), folder.resolve())
    remark = "the sum of its request rates; add `series: NAME` for one"
    remark = f"assumed: its values are requests a second; {remark}" if contents.rates.assumed else remark
    timeout = Commented("30s", "assumed: when a client gives up")
    return {"trace": Commented({"file": path}, remark), "timeout": timeout}


def _has_own_stop(one: Taken) -> bool:
    """Whether a plain load should end as this test did. Under `sim run`, a request that is cut off fails."""
    return one.run.tool == "k6" and one.settings.get("load.gracefulStop") != "0s"


def _after_idle_time(rate: float) -> Object:
    """A file on a calibrated model judges changed manifests, and a warm-up would hide a lost minimum."""
    return {
        "rate": Commented(rounded(rate), "assumed: the most that the model has seen one pod get"),
        "start": Commented("5m", "assumed: the idle time before it"),
        "duration": "60s",
        "timeout": Commented("30s", "assumed: when a client gives up"),
    }


def steady_load(draft: Draft, taken: list[Taken], fitted_rate: float) -> tuple[Object, Object]:
    """A load like that of the busiest test, and a sweep over the tested levels and one beyond."""
    steady = [one for one in taken if one.kind in ("clients", "rate")]
    busiest = max(steady, key=lambda one: (one.is_fitted, one.rate), default=None)
    length = round(_clamped(_REQUESTS_A_RUN / (busiest.rate or 1), 5, 60)) if busiest else 60
    warmup = math.ceil(length / (1 if plugin_for(draft.platform).scales_from_zero else 6))
    timing = {
        "duration": Commented(f"{warmup + length}s", "the warm-up included"),
        "warmup": f"{warmup}s",
    }
    if busiest is None and fitted_rate:
        return _after_idle_time(fitted_rate), {}
    if busiest is None:
        rate = Commented(
            _GUESS_RATE, "assumed: requests a second; write `clients: N` instead for a closed loop"
        )
        load = {"rate": rate, **timing, "timeout": Commented("30s", "assumed: when a client gives up")}
        return load, {"load.rate": [_GUESS_RATE * factor for factor in (1, 2, 4)]}
    key = f"load.{busiest.kind}"
    remarks = {key: f"as in {busiest.name}"} | {
        name: f"assumed: {why}" for name, why in busiest.assumed.items()
    }
    load = {
        name.removeprefix("load."): Commented(value, remarks.get(name, ""))
        for name, value in busiest.settings.items()
        if name.startswith("load.") and (name != "load.gracefulStop" or _has_own_stop(busiest))
    }
    tested = sorted({level for one in steady if isinstance(level := one.settings.get(key), int | float)})
    levels = tested[:: math.ceil(len(tested) / 6)] + tested[-1:] + [1.5 * tested[-1]]
    levels += [tested[0] / 2] if len(tested) == 1 else []
    if busiest.kind == "clients":
        levels = [min(math.ceil(level), limits.CLIENTS) for level in levels]
    return load | timing, {key: sorted({rounded(min(level, limits.RATE)) for level in levels})}


def isolate(taken: list[Taken], load: Object) -> None:
    """Keeps each measurement from inheriting what only the experiment's own load has."""
    inherited = [f"load.{key}" for key in load if key not in ("clients", "rate", "trace", "function")]
    for one in taken:
        one.settings |= {key: None for key in inherited if key not in one.settings}
