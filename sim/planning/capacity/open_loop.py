"""Any load as one at a constant rate, which a search can raise and lower."""

from collections.abc import Iterator
from dataclasses import dataclass

from sim.planning.trials.traffic import (
    busiest,
    end_of,
    is_fixed_size,
    multiplied,
    peak_level,
    with_loads,
)
from sim.planning.trials.trial_runner import TrialRunner
from sim.schema.distribution import INSTANT
from sim.schema.experiment import Experiment
from sim.schema.load import Load

_WINDOW_IF_NONE = 60.0
_LONGEST_FLATTENED_WINDOW = 120.0
_WARMUP_FOR_AN_AUTOSCALER = 60.0
_RATE_IF_NONE = 100.0


@dataclass(frozen=True)
class OpenLoop:
    loads: tuple[Load, ...]
    own_rate: float | None
    """The file's own load, in requests a second at its peak."""
    notes: list[str]

    @property
    def rate(self) -> float:
        return busiest(self.loads)[0]

    def at(self, experiment: Experiment, rate: float) -> Experiment:
        """The experiment with these loads, whose measured rates add up to `rate`."""
        scaled = multiplied(with_loads(experiment, self.loads), rate / self.rate).loads
        return with_loads(
            experiment,
            [new if old.burst is None else old for old, new in zip(self.loads, scaled, strict=True)],
        )


def _is_shaped(load: Load) -> bool:
    return bool(load.stages or load.trace)


def _flattened(experiment: Experiment, load: Load) -> Load:
    """Without its shape and its count of requests. Its level is the caller's to set."""
    warmup = load.warmup
    window = end_of(load) - load.start - warmup
    is_timed = experiment.events or experiment.phases or len({each.start for each in experiment.loads}) > 1
    if window <= 0:
        window = _WINDOW_IF_NONE
    elif _is_shaped(load) and not is_timed:
        window = min(window, _LONGEST_FLATTENED_WINDOW)
        warmup = warmup if is_fixed_size(experiment) else max(warmup, _WARMUP_FOR_AN_AUTOSCALER)
    shapeless = {"stages": (), "trace": None, "burst": None, "requests": None}
    return load.model_copy(update={**shapeless, "warmup": warmup, "duration": warmup + window})


def _closed_loop_rates(trial_runner: TrialRunner, experiment: Experiment) -> dict[str, float]:
    """What each closed loop achieves with its most clients."""
    closed = [load for load in experiment.loads if load.measured and load.kind == "clients"]
    if not closed:
        return {}
    loads = [
        _flattened(experiment, load).model_copy(update={"clients": int(peak_level(load))})
        if load in closed and load.stages
        else load
        for load in experiment.loads
    ]
    [trial] = trial_runner.trials([with_loads(experiment, loads)], min(2, experiment.replications))
    return {load.name: trial.point.metric(f"load.{load.name}.goodput").value or 0.0 for load in closed}


def _described(load: Load, flat: Load, rate: float, name: str) -> Iterator[str]:
    becomes = (
        f"a constant rate of {flat.arrivals.replace('poisson', 'Poisson')} arrivals for {flat.duration:g} s"
        + (f", the first {flat.warmup:g} s a warm-up" if flat.warmup else "")
    )
    if load.kind == "clients":
        achieved = f" Headroom is over its own goodput, {rate:,.1f} a second." if rate else ""
        yield f"{name} is a closed loop, so it becomes {becomes}.{achieved}"
    elif load.burst is not None:
        yield f"{name} is one burst, so it becomes {becomes}."
    elif _is_shaped(load):
        shape = "a trace" if load.trace else "stages"
        yield f"{name} follows {shape}, so it becomes {becomes}. Headroom is over its peak."
    if load.max_clients:
        yield f"{name} loses its maxClients, which would hold back the rate."


def open_loop(trial_runner: TrialRunner, experiment: Experiment) -> OpenLoop:
    """Measured loads keep their mix. Others stay as they are, and so does a burst beside another load."""
    measured = [load for load in experiment.loads if load.measured]
    searched = [load for load in measured if load.burst is None] or measured
    achieved = _closed_loop_rates(trial_runner, experiment)
    rates = {
        load.name: achieved.get(load.name, 0.0 if load.burst is not None else peak_level(load))
        for load in searched
    }
    is_known = any(rates.values())
    unpaced = {"clients": None, "max_clients": None, "rate_per_client": None, "think_time": INSTANT}
    loads, notes = [], []
    for load in experiment.loads:
        name = "The load" if len(experiment.loads) == 1 else f"Load {load.name}"
        if load not in searched:
            loads.append(load)
            notes.append(f"{name} is {'a burst' if load.measured else 'not measured'}, and stays as it is.")
            continue
        rate = rates[load.name] if is_known else _RATE_IF_NONE / len(searched)
        tenants = load.tenants.model_copy(update={"sticky": False})
        loads.append(
            _flattened(experiment, load).model_copy(update={**unpaced, "rate": rate, "tenants": tenants})
        )
        notes += _described(load, loads[-1], rates[load.name], name)
    if len(searched) > 1:
        notes.append("The measured loads rise together in their present mix; a rate is their highest total.")
    return OpenLoop(tuple(loads), busiest(loads)[0] if is_known else None, notes)
