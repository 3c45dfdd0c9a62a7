"""What a set-up has to hold under: each point of the sweep, as written and under each stress."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from pydantic import JsonValue

from sim.loader import apply, locate, sweep_points
from sim.loader.checks.questions import as_written
from sim.loader.keys.dotted import overlap, parse_key
from sim.loader.merge.draft import names_of
from sim.loader.merge.validation import ConflictError
from sim.planning.results import AS_WRITTEN
from sim.planning.trials.heading import with_thresholds
from sim.runner.traffic.curves import Curve, multiplied
from sim.runner.traffic.steady import highest_levels, rates_of, rollout_s, running_at
from sim.runner.traffic.whole_trace import with_whole_traces
from sim.runner.verdict.lost_work import FEW_FAILURES
from sim.runner.verdict.soak import lasting_thresholds
from sim.schema import limits
from sim.schema.errors import InputError
from sim.schema.events import Event
from sim.schema.experiment import Experiment
from sim.schema.plan import Plan, Stress

_BEFORE_A_DEPLOYMENT_S, _AFTER_A_ROLLOUT_S = 30.0, 30.0


class NoReplicaLeftError(InputError):
    """A stress takes away every replica, so the set-up fails without a run."""


@dataclass(frozen=True)
class Condition:
    settings: Mapping[str, JsonValue]
    stress: Stress | None

    @property
    def name(self) -> str:
        words = _listed(self.settings) + ([_name(self.stress)] if self.stress else [])
        return ", ".join(words) or AS_WRITTEN

    def imposed(self, experiment: Experiment, settings: Mapping[str, JsonValue]) -> Experiment:
        """The experiment with a candidate's settings, under this condition. Raises InputError."""
        stress = self.stress
        variant = apply(experiment, {**self.settings, **settings})
        if stress:
            variant = multiplied(apply(variant, stress.set), stress.load_factor)
            variant = apply(variant, _without_replicas(variant, stress.replicas_lost))
            if stress.thresholds:
                variant = apply(variant, {"thresholds": list(stress.thresholds)})
        variant = with_whole_traces(with_thresholds(variant))[0]
        return _deployed_at_peak(variant, stress.deploy) if stress and stress.deploy else variant


def _deployed_at_peak(experiment: Experiment, function: str | Literal[True]) -> Experiment:
    """The system has been serving its peak, and is measured from the deployment until soon after its end."""
    levels, event = (
        highest_levels(experiment),
        Event.model_construct(at=_BEFORE_A_DEPLOYMENT_S, deploy=function),
    )
    if not any(load.measured and load.name in levels for load in experiment.loads):
        raise InputError("a burst has no peak to stay at; write a rate, or remove deploy", key="load")
    length = rollout_s(experiment, event, rates_of(experiment, levels)) + _AFTER_A_ROLLOUT_S
    running = running_at(experiment, levels, event.at, length)
    thresholds = tuple(lasting_thresholds(experiment)) or (FEW_FAILURES,)
    return running.model_copy(update={"events": (event,), "thresholds": thresholds})


def _listed(settings: Mapping[str, JsonValue]) -> list[str]:
    return [f"{key}={as_written(value)}" for key, value in settings.items()]


def _name(stress: Stress) -> str:
    words = [f"{stress.load_factor:g} times the load"] if stress.load_factor != 1 else []
    if lost := stress.replicas_lost:
        words.append(f"{lost} replica{'s' if lost > 1 else ''} lost")
    if stress.deploy:
        words.append(f"a deployment{'' if stress.deploy is True else f' of {stress.deploy}'} at the peak")
    return stress.name or " and ".join(words + _listed(stress.set))


def _without_replicas(experiment: Experiment, lost: int) -> dict[str, JsonValue]:
    proxy = experiment.proxy
    if not lost:
        return {}
    if min(proxy.replicas, proxy.hpa.max_replicas if proxy.hpa else proxy.replicas) <= lost:
        raise NoReplicaLeftError("no replica is left")
    changes: dict[str, JsonValue] = {"proxy.replicas": proxy.replicas - lost}
    if proxy.hpa:
        changes["proxy.hpa.minReplicas"] = max(1, proxy.hpa.min_replicas - lost)
        changes["proxy.hpa.maxReplicas"] = proxy.hpa.max_replicas - lost
    return changes


def _is_varied(experiment: Experiment, plan: Plan, key: str) -> bool:
    names = names_of(experiment)
    try:
        return any(overlap(parse_key(key, names), parse_key(varied, names)) for varied in plan.vary)
    except InputError:
        return key in plan.vary


def conditions(experiment: Experiment, plan: Plan) -> list[Condition]:
    """Those with no stress come first. An axis of the sweep that the plan varies is the plan's to choose."""
    axes = {key: values for key, values in experiment.sweep.items() if not _is_varied(experiment, plan, key)}
    points = sweep_points(experiment.model_copy(update={"sweep": axes}))
    for index, stress in enumerate(plan.stresses):
        _check(experiment, Condition(points[0], stress), f"plan.stresses.{index}")
    return [Condition(point, stress) for stress in (None, *plan.stresses) for point in points]


def _check(experiment: Experiment, condition: Condition, key: str) -> None:
    """A mistake in a stress must stop the search, and not pass for candidates that fail."""
    assert condition.stress
    try:
        stressed = apply(apply(experiment, condition.settings), condition.stress.set)
    except ConflictError:
        return
    except InputError as error:
        raise locate(experiment, InputError(f"{error.key}: {error.problem}", key=f"{key}.set")) from None
    try:
        apply(stressed, {"thresholds": list(condition.stress.thresholds)})
    except InputError as error:
        raise locate(experiment, InputError(error.problem, key=f"{key}.thresholds")) from None
    if function := condition.stress.deploy:
        try:
            apply(stressed, {"events": [{"at": "0s", "deploy": function}]})
            _deployed_at_peak(stressed, function)
        except InputError as error:
            raise locate(experiment, InputError(error.problem, key=f"{key}.deploy")) from None
    for load in multiplied(stressed, condition.stress.load_factor).loads:
        most = limits.CLIENTS if load.kind in ("clients", "burst") else limits.RATE
        if (load.burst or Curve.of(load).peak) > most:
            problem = f"this takes the load past {most:,}; write a smaller factor"
            raise locate(experiment, InputError(problem, key=f"{key}.loadFactor"))
