"""The load, the first guesses at costs, and what to fit: everything that comes from the reports."""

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
_REQUESTS_A_RUN = 200_000
_FAST_RPS = 3000
"""Past this, the models' default CPU costs would not carry the measured rate."""


def _clamped(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def _rps(one: Taken) -> float:
    return one.values.get("rps") or one.values.get("goodput") or 0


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


def guess_costs(draft: Draft, taken: list[Taken]) -> Object:
    """Writes starting values into the draft, and returns the `fit` section that corrects them."""
    fitted = [one for one in taken if not one.held_back]
    timed = [one for one in fitted if _typical_ms(one) and one.kind != "burst"]
    mean_s, sigma, reason = _GUESS_S, _GUESS_SIGMA, "no report gives a latency; write your own"
    if timed:
        quickest = min(timed, key=lambda one: _typical_ms(one) or 0)
        mean_s, sigma = _clamped(0.9 * (_typical_ms(quickest) or 0) / 1000, 2e-5, 600), _sigma(quickest)
        reason = f"a first guess from {quickest.name}, which `sim calibrate` corrects"
    for function in draft.functions:
        lognormal = {"mean": duration_text(mean_s, 3), "sigma": sigma}
        function.assume("serviceTime", {"lognormal": lognormal}, reason)
    fit: Object = {}
    name = draft.functions[0].get("name")
    tested = f"function.{name}" if name else "function"
    if timed or any(_rps(one) for one in fitted):
        bounds = (mean_s / 20, mean_s * 3) if timed else (1e-4, 10)
        fit[f"{tested}.serviceTime.lognormal.mean"] = [duration_text(bound, 2) for bound in bounds]
    if any(len(one.values.keys() & {"mean_ms", *PERCENTILES}) > 1 for one in timed):
        fit[f"{tested}.serviceTime.lognormal.sigma"] = [0.01, 2.5]
    peak = max((_rps(one) for one in fitted), default=0)
    levels = {(one.settings.get("load.clients"), one.settings.get("load.rate")) for one in fitted}
    if peak and (len(levels) > 1 or peak > _FAST_RPS):
        proxy = draft.system.parsed().proxy
        # No replica can spend longer than this on a request and still reach the measured rate.
        longest = _clamped(proxy.replicas * proxy.cpu.usable_cores / peak, 2e-6, 0.01)
        fit["proxy.cpu.perRequest"] = [
            duration_text(min(2e-5, longest / 20), 2),
            duration_text(2 * longest, 2),
        ]
        if peak > _FAST_RPS:
            draft.system.assume(
                "proxy.cpu.perRequest", duration_text(longest / 2, 2), "a first guess from the top rate"
            )
    if any(one.kind == "burst" for one in fitted) and (key := plugin_for(draft.platform).cold_start_key):
        fit[f"{tested}.{key}"] = ["10ms", "10s"]
    return fit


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


def steady_load(draft: Draft, taken: list[Taken]) -> tuple[Object, Object]:
    """A load like that of the busiest test, and a sweep over the tested levels and one beyond."""
    steady = [one for one in taken if one.kind in ("clients", "rate")]
    busiest = max(steady, key=lambda one: (not one.held_back, _rps(one)), default=None)
    length = round(_clamped(_REQUESTS_A_RUN / (_rps(busiest) or 1), 5, 60)) if busiest else 60
    warmup = math.ceil(length / (1 if plugin_for(draft.platform).scales_from_zero else 6))
    timing = {
        "duration": Commented(f"{warmup + length}s", "the warm-up included"),
        "warmup": f"{warmup}s",
    }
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
