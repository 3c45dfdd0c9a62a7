"""Finds the cheapest safe candidate of a grid, and spends runs only on those that can still win.

Each shortcut is exact. A candidate waits at the least that it can cost, and is not run while a cheaper one
may win. One breaching run rules a candidate out, so that run ends as soon as its breach is certain.
Nothing here looks at the clock or at the number of workers, so the same file always gets the same runs.
"""

from collections.abc import Sequence

from sim.planning.plan.candidates import Candidate
from sim.planning.plan.examiner import Examiner
from sim.planning.trials.traffic import requests_in_a_run
from sim.runner.traffic.periods import has_periods

SMALL_GRID = 32
"""Up to this many candidates, each gets a full verdict, unless that would take too many requests."""

_REQUESTS_OF_A_SMALL_GRID = 5_000_000
_AT_ONCE = 4
_NEAR_MISSES = 2
_DEARER_SHOWN = 4
_REQUESTS_FOR_CONTEXT = 1_000_000


def select(examiner: Examiner, candidates: Sequence[Candidate], exhaustive: bool = False) -> Candidate | None:
    """The winner, if there is one. `exhaustive` takes no shortcut, however large the grid."""
    for candidate in candidates:
        candidate.settle_what_needs_no_run()
    valid = [candidate for candidate in candidates if candidate.status != "invalid"]
    if not valid:
        return None
    examiner.see_requests(valid)
    sample = max((each.experiments for each in valid), key=len).values()
    requests = sum(requests_in_a_run(examiner.judge, each) for each in sample)
    is_small = (
        len(valid) <= SMALL_GRID
        and len(valid) * requests * valid[0].base.replications <= _REQUESTS_OF_A_SMALL_GRID
    )
    if exhaustive or is_small:
        examiner.give_verdicts(valid)
        examiner.price(valid)
        examiner.price_under_load(valid)
        return next(filter(examiner.is_safe, sorted(valid, key=lambda each: each.rank)), None)
    best = _cheapest_first(examiner, valid)
    _add_context(examiner, valid, best, int(_REQUESTS_FOR_CONTEXT / requests))
    return best


def _cheapest_first(examiner: Examiner, candidates: Sequence[Candidate]) -> Candidate | None:
    def screen(batch: list[Candidate]) -> None:
        examiner.price_under_load(examiner.screen(batch, range(1)))

    # A long trace is cheaper to price than to screen, and an overloaded set-up is the reverse.
    is_long = any(map(has_periods, candidates[0].unstressed_experiments))
    steps = [examiner.price, screen] if is_long else [screen, examiner.price]
    done, the_rest = dict.fromkeys(candidates, 0), range(1, candidates[0].base.replications)
    while waiting := sorted((each for each in done if each.status == "dearer"), key=lambda each: each.rank):
        first = waiting[0]
        if (step := done[first]) < len(steps):
            batch = [each for each in waiting[: 1 if is_long and step else _AT_ONCE] if done[each] == step]
            steps[step](batch)
            done |= dict.fromkeys(batch, step + 1)
        elif any(each.status == "holds" for each in done) and (
            doubt := next(examiner.doubts_under_more_load(first), None)
        ):
            # It cannot win, and a cheaper set-up that only just holds is already known.
            first.status, first.holds_at_bound, first.doubt = "dropped", False, doubt
        elif examiner.survives_a_hiccup(first) and examiner.screen([first], the_rest):
            examiner.give_verdicts([first])
            if examiner.is_safe(first):
                return first
    return None


def _add_context(
    examiner: Examiner, candidates: Sequence[Candidate], best: Candidate | None, runs: int
) -> None:
    """What a reader wants beside the winner: the verdicts of the nearest misses, and a few dearer set-ups."""
    dropped = [
        each for each in candidates if each.status == "dropped" and (not best or each.cost <= best.cost)
    ]
    dropped.sort(key=lambda each: (each.was_stopped_early, each.excess, -each.cost))
    if best:
        dropped = [each for each in dropped if not each.was_stopped_early]
    near = dropped[: min(_NEAR_MISSES, max(runs // candidates[0].base.replications, not best))]
    examiner.give_verdicts(near)
    dearer = sorted((each for each in candidates if each.status == "dearer"), key=lambda each: each.rank)
    shown = examiner.screen(
        [each for each in dearer if not each.trials][: min(_DEARER_SHOWN, runs // 2)], range(1)
    )
    examiner.price([*near, *shown])
    examiner.price_roughly([each for each in candidates if each.status in ("dropped", "fails")])
