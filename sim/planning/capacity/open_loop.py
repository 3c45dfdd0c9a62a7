"""Any load as one at a constant rate, which a search can raise and lower."""

from collections.abc import Iterator
from dataclasses import dataclass

from sim.control.drivers.shapes import end_of
from sim.planning.trials.traffic import busiest, is_fixed_size
from sim.runner.traffic.curves import Curve, is_open_loop, is_shaped, peak_levels, scaled, with_loads
from sim.runner.traffic.warm_start import function_scaling
from sim.runner.verdict.judge import Judge
from sim.schema.distribution import INSTANT
from sim.schema.experiment import Experiment
from sim.schema.load import Load

_WINDOW_IF_NONE = 60.0
_LONGEST_FLATTENED_WINDOW = 120.0
_WARMUP_WITH_ALL_PODS, _WARMUP_FOR_AN_AUTOSCALER = 3.0, 20.0
_RATE_IF_NONE = 100.0


@dataclass(frozen=True)
class OpenLoop:
    loads: tuple[Load, ...]
    written: tuple[Load, ...]
    """The file's loads, from which `loads` were made."""
    own_rate: float | None
    """The file's own load, in requests a second at its peak."""
    notes: list[str]
    is_warm: bool
    """Whether each run starts with the pods that its rate calls for, whatever `pods` says."""

    @property
    def rate(self) -> float:
        return busiest(self.loads)

    def at(self, experiment: Experiment, rate: float) -> Experiment:
        """The experiment with these loads, whose measured rates add up to `rate`.

        What the experiment has changed in the file's loads, such as a timeout, stays changed.
        """
        factor = rate / self.rate
        loads = [
            load.model_copy(update={key: value for key, value in new if value != getattr(old, key)})
            for load, old, new in zip(self.loads, self.written, experiment.loads, strict=True)
        ]
        changed = with_loads(
            experiment,
            [scaled(each, factor) if each.measured and each.burst is None else each for each in loads],
        )
        return _running(changed) if self.is_warm else changed


def _running(experiment: Experiment) -> Experiment:
    """The pods at the start are an estimate, so an autoscaler that may add to them gets time to."""
    scalings = function_scaling(experiment, {load.name: load.rate or 0.0 for load in experiment.loads})
    may_grow = [each for each in experiment.functions if each.name in scalings]
    waits = [
        _WARMUP_FOR_AN_AUTOSCALER + function.start_time.mean
        for function in may_grow
        if scalings[function.name].pods != scalings[function.name].most
    ]
    warmup = max(waits, default=_WARMUP_WITH_ALL_PODS)
    functions = [
        each.model_copy(update={"pods": None}) if each in may_grow else each for each in experiment.functions
    ]
    loads = [
        load.model_copy(update={"warmup": warmup, "duration": warmup + (load.length or 0.0) - load.warmup})
        for load in experiment.loads
    ]
    return experiment.model_copy(update={"functions": tuple(functions), "loads": tuple(loads)})


def _is_timed(experiment: Experiment) -> bool:
    """Whether something happens at a set time, which the load's start and length must go on matching."""
    others = [load for load in experiment.loads if not load.measured or load.burst is not None]
    return bool(
        experiment.events or experiment.phases or others or len({each.start for each in experiment.loads}) > 1
    )


def _flattened(load: Load, is_timed: bool) -> Load:
    """The load without its shape and its count of requests. Its level is the caller's to set."""
    window = end_of(load) - load.start - load.warmup
    update: dict[str, object] = {"stages": (), "trace": None, "burst": None, "requests": None}
    if window <= 0:
        window = _WINDOW_IF_NONE
    elif is_shaped(load) and not is_timed:
        window, update["start"] = min(window, _LONGEST_FLATTENED_WINDOW), 0.0
    return load.model_copy(
        update={**update, "duration": load.warmup + window, "warm_start": load.starts_warm}
    )


def _closed_loop_rates(judge: Judge, experiment: Experiment) -> dict[str, float]:
    """What each closed loop achieves with its most clients."""
    closed = [load for load in experiment.loads if load.measured and load.kind == "clients"]
    if not closed:
        return {}
    loads = [
        _flattened(load, _is_timed(experiment)).model_copy(update={"clients": int(Curve.of(load).peak)})
        if load in closed and load.stages
        else load
        for load in experiment.loads
    ]
    is_changed = any(load.stages for load in closed)
    [trial] = judge.measured(
        [with_loads(experiment, loads) if is_changed else experiment], min(2, experiment.replications)
    )
    return {load.name: trial.point.metric(f"load.{load.name}.goodput").value or 0.0 for load in closed}


def _open_loop_rates(loads: list[Load]) -> dict[str, float]:
    """The mix at the highest total, or each load's own peak if they come and go at different times."""
    if loads and len({load.start for load in loads}) == 1:
        return {load.name: level for load, level in zip(loads, peak_levels(loads), strict=True)}
    return {load.name: Curve.of(load).peak for load in loads}


def _described(load: Load, rate: float, name: str) -> Iterator[str]:
    becomes = f"the search uses a constant rate of {load.arrivals.replace('poisson', 'Poisson')} arrivals"
    if load.kind == "clients":
        achieved = f" Headroom is over its own goodput, {rate:,.1f} a second." if rate else ""
        yield f"{name} is a closed loop, which slows down with the system, so {becomes}.{achieved}"
    elif load.burst is not None:
        yield f"{name} is one burst, so {becomes}."
    if load.max_clients:
        yield f"{name} loses its maxClients in the search, since that would hold back the rate."


def open_loop(judge: Judge, experiment: Experiment) -> OpenLoop:
    """Measured loads keep their mix. Others stay as they are, and so does a burst beside another load."""
    measured = [load for load in experiment.loads if load.measured]
    searched = [load for load in measured if load.burst is None] or measured
    rates = _closed_loop_rates(judge, experiment) | _open_loop_rates(list(filter(is_open_loop, searched)))
    is_known, is_timed = any(rates.values()), _is_timed(experiment)
    has_shape = any(map(is_shaped, searched))
    unpaced: dict[str, object] = {
        "clients": None,
        "max_clients": None,
        "rate_per_client": None,
        "think_time": INSTANT,
    }
    unpaced |= {"warm_start": True} if has_shape and not is_fixed_size(experiment) else {}
    loads, notes = [], []
    for load in experiment.loads:
        name = "The load" if len(experiment.loads) == 1 else f"Load {load.name}"
        if not any(load is each for each in searched):
            loads.append(load)
            notes.append(f"{name} is {'a burst' if load.measured else 'not measured'}, and stays as it is.")
            continue
        rate = rates.get(load.name, 0.0) if is_known else _RATE_IF_NONE / len(searched)
        tenants = load.tenants.model_copy(update={"sticky": False})
        loads.append(
            _flattened(load, is_timed).model_copy(update={**unpaced, "rate": rate, "tenants": tenants})
        )
        notes += _described(load, rates.get(load.name, 0.0), name)
    if has_shape and not is_timed:
        times = {
            "warmup": min(load.warmup for load in loads),
            "duration": max(load.length or 0 for load in loads),
        }
        loads = [load.model_copy(update={**times, "start": 0.0}) for load in loads]
    if has_shape:
        notes.append("The capacity is a constant rate on a system that is already running at that rate.")
    if len(searched) > 1:
        notes.append("The measured loads rise together in their present mix; a rate is their highest total.")
    is_warm = has_shape and not is_timed and not is_fixed_size(experiment)
    return OpenLoop(tuple(loads), experiment.loads, busiest(loads) if is_known else None, notes, is_warm)
