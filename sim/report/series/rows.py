"""Results as flat dictionaries, one for each row of a table. A value is a number, text, a truth or None."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict
from functools import partial

from pydantic import JsonValue

from sim.fitting.results import Calibrated
from sim.planning.results import Answer, Capacity, Comparison, Option, Plan, Timeline
from sim.report.format.text import setting
from sim.schema.result import Estimate, Result

Row = dict[str, str | float | bool | None]


def _flat(values: Mapping[str, JsonValue], prefix: str = "") -> Row:
    return {
        prefix + key: setting(value) if isinstance(value, dict | list) else value
        for key, value in values.items()
    }


def _estimates(metrics: Mapping[str, Estimate]) -> Row:
    """`p99_ms`, `p99_ms_low`, `p99_ms_high` and, on a calibrated model, the predicted bounds."""
    return {
        name if part == "value" else f"{name}_{part}": value
        for name, estimate in metrics.items()
        for part, value in estimate.model_dump().items()
    }


def _seconds(lead: Row, timeline: Timeline) -> Iterator[Row]:
    for values in zip(*timeline.values(), strict=False):
        yield lead | dict(zip(timeline, values, strict=True))


def _points(result: Result) -> list[Row]:
    return [
        _flat(point.settings)
        | {"holds": point.holds if point.thresholds else None, "bottleneck": point.bottleneck}
        | _estimates(point.metrics)
        for point in result.points
    ]


def _scoped(scope: str, result: Result) -> list[Row]:
    return [
        _flat(point.settings) | {scope: name} | _estimates(metrics)
        for point in result.points
        for name, metrics in point.scope(scope).items()
    ]


def _sensitivity(answer: Answer) -> list[Row]:
    return [
        _flat(each.model_dump(exclude={"low", "high"}))
        | _flat(each.low.model_dump(), "low_")
        | _flat(each.high.model_dump(), "high_")
        for each in answer.sensitivity
    ]


def _trials(answer: Capacity) -> list[Row]:
    return [
        _flat(point.settings)
        | _flat({"rate": trial.rate, "holds": trial.holds, "breaches": "; ".join(trial.breaches)})
        | _estimates(trial.metrics)
        for point in answer.points
        for trial in point.trials
    ]


def _capacities(answer: Capacity) -> list[Row]:
    return [
        _flat(point.settings)
        | _estimates({"capacity": point.capacity})
        | point.model_dump(include={"holds", "bounded", "own_rate", "headroom", "bottleneck"})
        for point in answer.points
    ]


def _options(answer: Plan) -> list[Row]:
    def row(option: Option) -> Row:
        return (
            _flat(option.settings)
            | {"best": answer.best is not None and option.settings == answer.best.settings}
            | option.model_dump(include={"status", "holds", "holds_at_bound", "cost", "bottleneck"})
            | {"breaches": "; ".join(option.breaches)}
            | _estimates(option.metrics)
        )

    return list(map(row, (*answer.options, *answer.others)))


def _before_and_after(answer: Plan) -> list[Row]:
    sides = {"as written": answer.current, "plan": answer.best, "closest": answer.closest}
    return [row for name, side in sides.items() if side for row in _seconds({"setup": name}, side.timeline)]


def _differences(answer: Comparison) -> list[Row]:
    return [
        _flat(point.a, "a.")
        | _flat(point.b, "b.")
        | each.model_dump(include={"metric", "a", "b", "significant"})
        | _estimates({"difference": each.difference, "change": each.change})
        for point in answer.points
        for each in point.metrics.values()
    ]


def _bars(answer: Comparison) -> list[Row]:
    return [
        _flat(point.a, "a.")
        | _flat(point.b, "b.")
        | bar.model_dump(exclude={"value"})
        | _estimates({"value": bar.value})
        for point in answer.points
        for bar in point.bars
    ]


OF_A_RESULT: dict[str, Callable[[Result], list[Row]]] = {
    "points": _points,
    **{f"{scope}s": partial(_scoped, scope) for scope in ("function", "load", "phase")},
    "timeline": lambda result: [
        row for point in result.points for row in _seconds(_flat(point.settings), point.timeline)
    ],
}
OF_A_CALIBRATION: dict[str, Callable[[Calibrated], list[Row]]] = {
    "figures": lambda fit: [
        each.model_dump(exclude={"settings"}) | _flat(each.settings) for each in fit.figures
    ],
    "values": lambda fit: [{"key": key} | _flat(each.model_dump()) for key, each in fit.values.items()],
    "structures": lambda fit: [_flat(asdict(each)) for each in fit.structures],
}
OF_A_CAPACITY: dict[str, Callable[[Capacity], list[Row]]] = {
    "trials": _trials,
    "points": _capacities,
    "sensitivity": _sensitivity,
    "timeline": lambda answer: list(_seconds({}, answer.timeline)),
}
OF_A_PLAN: dict[str, Callable[[Plan], list[Row]]] = {
    "options": _options,
    "changes": lambda answer: [_flat(each.model_dump()) for each in answer.changes],
    "sensitivity": _sensitivity,
    "timeline": _before_and_after,
}
OF_A_COMPARISON: dict[str, Callable[[Comparison], list[Row]]] = {"differences": _differences, "bars": _bars}
