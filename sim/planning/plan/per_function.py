"""Chooses settings for each function of a fleet, without trying the product of them all.

Functions hardly affect each other, so one run with every function at its nth choice tells each of them how
that choice does. The functions choose first, then the groups that share a section, such as an environment,
and then what all share: block coordinate descent. The whole is then examined like any other candidate, and
whichever function fails there gives up its choice.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

from pydantic import JsonValue

from sim.loader import apply, setting
from sim.loader.keys.dotted import EVERY, parse_key
from sim.loader.merge.draft import names_of
from sim.planning.plan import cost
from sim.planning.plan.candidates import Candidate
from sim.planning.plan.conditions import Condition
from sim.planning.plan.examiner import Examiner, tolerance
from sim.planning.trials.traffic import requests_in_a_run
from sim.platforms import plugin_for
from sim.runner.stats.checks import Check, checks_of
from sim.runner.verdict.trial import Trial
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.metrics import REQUEST_METRICS
from sim.schema.thresholds import EACH, Threshold

Vary = Mapping[str, Sequence[JsonValue]]

_PASSES = 3
_REPAIRS = 12
_REQUESTS_OF_A_LONG_LOAD = 500_000
_REQUESTS_IN_A_SWEEP = 6_000_000
_FUNCTION, _GROUP, _SHARED = range(3)
_SYSTEM = ""
"""In place of a function's name, for a check that is about no one function."""


@dataclass(frozen=True, eq=False)
class Block:
    """The keys of one function, of one group of functions, or of the whole system."""

    level: int
    functions: Sequence[str]
    choices: Sequence[Mapping[str, JsonValue]]


@dataclass(frozen=True)
class Score:
    """How one choice of a block did."""

    breaching: int
    excess: float
    cost: float


def expanded(experiment: Experiment, vary: Vary) -> dict[str, Sequence[JsonValue]]:
    """`vary` with each `*` replaced by the name of every function or group. A key that is spelt out wins."""
    sections = [f"function.{each.name}" for each in experiment.functions if len(experiment.functions) > 1]
    sections += plugin_for(experiment.platform).function_groups(experiment)
    found: dict[str, Sequence[JsonValue]] = {}
    for key, values in vary.items():
        before, star, after = key.partition(f".{EACH}.")
        named = [f"{section}.{after}" for section in sections if star and section.startswith(f"{before}.")]
        found |= {each: values for each in named if each not in vary} if named else {key: values}
    return found


def blocks_of(experiment: Experiment, vary: Vary) -> list[Block]:
    groups = plugin_for(experiment.platform).function_groups(experiment)
    keys: dict[tuple[int, tuple[str, ...]], list[str]] = defaultdict(list)
    for key in vary:
        owner = _SHARED, tuple(function.name for function in experiment.functions)
        with suppress(InputError):
            steps = parse_key(key, names_of(experiment))
            owner = (
                (_FUNCTION, (str(steps[1]),))
                if steps[0] == "function" and steps[1:2] not in ((), (EVERY,))
                else owner
            )
        for section, names in groups.items():
            owner = (_GROUP, tuple(names)) if key.startswith(f"{section}.") else owner
        keys[owner].append(key)
    return [
        Block(
            level,
            names,
            [dict(zip(own, values, strict=True)) for values in product(*(vary[key] for key in own))],
        )
        for (level, names), own in keys.items()
    ]


class PerFunctionSearch:
    def __init__(
        self,
        examiner: Examiner,
        experiment: Experiment,
        blocks: Sequence[Block],
        conditions: Sequence[Condition],
    ) -> None:
        self._examiner = examiner
        self._experiment = experiment
        self._conditions = conditions
        self._valid = {
            block: [index for index in range(len(block.choices)) if self._goes(block, index)]
            for block in blocks
        }
        self._own = {block: self._files_choice(block) for block in blocks}
        self._chosen = {
            block: next(iter(self._valid[block]), 0) if own is None else own
            for block, own in self._own.items()
        }
        self._scores: dict[Block, dict[int, Score]] = {block: {} for block in blocks}
        self._tried: dict[tuple[int, ...], Candidate] = {}
        self._measured: dict[Candidate, dict[str, float]] = {}

    @property
    def candidates(self) -> list[Candidate]:
        return list(self._tried.values())

    def run(self) -> Candidate | None:
        """The set-up that was chosen, if it proves safe."""
        # Later passes only make the set-up cheaper, so a long load does without them.
        is_long = requests_in_a_run(self._examiner.judge, self._experiment) > _REQUESTS_OF_A_LONG_LOAD
        for _ in range(1 if is_long else _PASSES):
            before = dict(self._chosen)
            for level in (_FUNCTION, _GROUP, _SHARED):
                self._sweep([block for block in self._chosen if block.level == level and self._valid[block]])
            if all(self._chosen[block] == before[block] for block in before if block.level != _FUNCTION):
                break
        for _ in range(_REPAIRS):
            candidate = self._candidate(self._chosen)
            if candidate.status == "invalid":
                return None
            self._examiner.give_verdicts([candidate])
            self._examiner.price([candidate])
            if self._examiner.is_safe(candidate):
                return candidate
            failed = [check for trial in candidate.trials.values() for check in trial.failed]
            if not self._give_up_choices(failed or self._examiner.culprits):
                return None
        return None

    def _goes(self, block: Block, index: int) -> bool:
        """Whether the choice is valid by itself. Shared settings may need the others, so all are tried."""
        if block.level == _SHARED:
            return True
        alone = Candidate(-1, block.choices[index], self._experiment, self._conditions[:1])
        return bool(alone.experiments)

    def _files_choice(self, block: Block) -> int | None:
        """The choice that leaves the block as the file has it."""
        for index in self._valid[block]:
            with suppress(InputError):
                changed = apply(self._experiment, block.choices[index])
                is_same = all(
                    setting(changed, key) == setting(self._experiment, key) for key in block.choices[index]
                )
                if is_same or (block.level == _GROUP and changed.functions == self._experiment.functions):
                    return index
        return None

    def _candidate(self, chosen: Mapping[Block, int]) -> Candidate:
        key = tuple(chosen.values())
        if key not in self._tried:
            settings = {
                name: value for block, index in chosen.items() for name, value in block.choices[index].items()
            }
            self._tried[key] = Candidate(len(self._tried), settings, self._experiment, self._conditions)
            self._tried[key].settle_what_needs_no_run()
        return self._tried[key]

    def _sweep(self, blocks: Sequence[Block]) -> None:
        """Tries every choice of these blocks, all blocks at once, and gives each its best."""
        turns = max((len(self._valid[block]) for block in blocks), default=0)
        tried = [
            {block: self._valid[block][min(turn, len(self._valid[block]) - 1)] for block in blocks}
            for turn in range(turns)
        ]
        candidates = [self._candidate(self._chosen | choices) for choices in tried]
        self._measure([each for each in candidates if each.status != "invalid"], turns)
        for block in blocks:
            self._scores[block] = {
                choices[block]: self._score(block, choices[block], candidate)
                for choices, candidate in zip(tried, candidates, strict=True)
            }
            self._chosen[block] = self._best(block, self._valid[block])

    def _measure(self, candidates: Sequence[Candidate], turns: int) -> None:
        new = [each for each in dict.fromkeys(candidates) if each not in self._measured]
        slots = [(candidate, *pair) for candidate in new for pair in candidate.experiments.items()]
        if not slots:
            return
        judge, experiments = self._examiner.judge, list(slots[0][0].experiments.values())
        self._examiner.see_requests(new)
        affordable = (
            _REQUESTS_IN_A_SWEEP / turns / sum(requests_in_a_run(judge, each) for each in experiments)
        )
        count = max(1, min(int(affordable), self._examiner.seeds(experiments[0])))
        for (candidate, index, _), trial in zip(
            slots, judge.measured([each for *_, each in slots], count), strict=True
        ):
            candidate.trials[index] = trial
        self._examiner.price(new)
        for candidate in new:
            candidate.status = "dearer" if candidate.holds else "dropped"
            excesses: dict[str, float] = defaultdict(lambda: -math.inf)
            for trial in candidate.trials.values():
                for check in _checks_by_function(trial):
                    for name in self._functions_of(check) or [_SYSTEM]:
                        excesses[name] = max(excesses[name], check.excess + (0 if check.holds else 1e-9))
            self._measured[candidate] = excesses

    def _functions_of(self, check: Check) -> list[str]:
        scope, name = check.owner or ("", "")
        called = [load.function for load in self._experiment.loads if scope == "load" and load.name == name]
        return [name] if scope == "function" else [each for each in called if each]

    def _score(self, block: Block, index: int, candidate: Candidate) -> Score:
        if candidate not in self._measured or not candidate.bill:
            return Score(len(block.functions) + 2, math.inf, math.inf)
        names = [*block.functions, *([_SYSTEM] if block.level == _SHARED else [])]
        excesses = [self._measured[candidate][name] for name in names]
        own = sum(candidate.bill.by_function.get(name, 0.0) for name in block.functions)
        if block.level == _GROUP:
            own += cost.shared_cost(apply(self._experiment, block.choices[index]))
        total = candidate.cost if block.level == _SHARED else cost.tidy(own)
        return Score(sum(each > 0 for each in excesses), max(excesses), total)

    def _best(self, block: Block, choices: Iterable[int]) -> int:
        """The cheapest with the fewest breaches. If even that breaches, the one that comes nearest."""

        def order(index: int) -> tuple[int, float, float, bool]:
            score = self._scores[block][index]
            nearness = round(math.log1p(min(score.excess, 1e9)), 1) if score.breaching else 0.0
            return score.breaching, nearness, score.cost, index != self._own[block]

        return min(choices, key=order)

    def _give_up_choices(self, failed: Sequence[Check]) -> bool:
        """Moves each failing function to another choice, or else its group, or else the shared block."""
        names = {name for check in failed for name in self._functions_of(check)}
        moved = set()
        for name in sorted(names) or [_SYSTEM]:
            own = [block for block in self._chosen if name in block.functions or name == _SYSTEM]
            own.sort(key=lambda block: block.level if name else -block.level)
            for block in own:
                if block in moved or self._move_on(block):
                    moved.add(block)
                    if name or block.level == _SHARED:
                        break
        return bool(moved)

    def _move_on(self, block: Block) -> bool:
        """Takes the best choice that did no worse than the present one, and never comes back to that."""
        present, scores = self._chosen[block], self._scores[block]
        left = [
            index
            for index in self._valid[block]
            if index != present and scores[index].excess <= scores[present].excess + 0.05
            if scores[index].cost >= scores[present].cost or scores[index].excess < scores[present].excess
        ]
        if left:
            self._valid[block].remove(present)
            self._chosen[block] = self._best(block, left)
        return bool(left)


def _checks_by_function(trial: Trial) -> Iterator[Check]:
    """The trial's checks, with each overall bound on latency or failures also put to each function."""
    yield from (check for check in trial.checks() if check.value is not None or check.reason)
    yield from trial.breaches_in_single_runs(tolerance(trial.experiment))
    thresholds = list(map(Threshold.parse, trial.experiment.thresholds))
    own = {each.bare_metric for each in thresholds if each.scope == "function"}
    for each in thresholds:
        is_of_requests = each.bare_metric in REQUEST_METRICS and each.bare_metric.endswith(("_ms", "_ratio"))
        if (
            each.scope in (None, "window")
            and is_of_requests
            and each.is_ceiling
            and each.bare_metric not in own
        ):
            text = f"function.{EACH}.{each.bare_metric} {each.comparison} {each.bound:f}"
            yield from (check for check in checks_of(text, trial.point) if check.value is not None)
