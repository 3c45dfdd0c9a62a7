"""Whether all that stands between a plan and an answer is one rival structure of a calibrated model."""

from collections.abc import Sequence

from sim.planning.plan.candidates import Candidate
from sim.runner.verdict.judge import Judge
from sim.runner.verdict.rivals import described, rivals_of

_MOST_CONFIRMED = 3


def sole_obstacle(judge: Judge, tried: Sequence[Candidate]) -> tuple[Candidate, str] | None:
    """The first candidate that holds under every structure but one, and that structure in words."""
    suspects = [(each, limit) for each in tried if (limit := _failing_limit(each))]
    return next((pair for pair in suspects[:_MOST_CONFIRMED] if _holds_otherwise(judge, *pair)), None)


def _failing_limit(candidate: Candidate) -> str | None:
    """Rivals are only run once the model's own structure holds."""
    failing = [trial for trial in candidate.trials.values() if not trial.holds()]
    limits = {described(limit) for each in failing for limit, rival in each.rivals if not rival.holds()}
    return limits.pop() if len(limits) == 1 and all(each.failing_rival for each in failing) else None


def _holds_otherwise(judge: Judge, candidate: Candidate, limit: str) -> bool:
    """A verdict ends at the first test that fails, so the later ones are still to be made."""
    others = [
        variant
        for experiment in candidate.experiments.values()
        for variant in (
            experiment.model_copy(update={"calibration": None}),
            *(each for structure, each in rivals_of(experiment) if described(structure) != limit),
        )
    ]
    return all(each.holds() for each in judge.confirmed(judge.measured(others, may_stop=True)))
