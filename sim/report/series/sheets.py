"""A result as CSV. Every row starts with its point's number and swept settings, to join the files on."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest

from pydantic import JsonValue

from sim.report.format.text import csv_text, setting
from sim.schema.result import Estimate, Point, Result

_BOUNDS = ("low", "high", "predicted_low", "predicted_high")


def _cell(value: JsonValue) -> object:
    return value if type(value) in (int, float) else csv_text(setting(value))


def _sheet(result: Result, headers: Sequence[str], rows: Iterable[Iterable[Sequence[object]]]) -> str:
    """`rows` has a group of rows for each point."""
    keys = list(dict.fromkeys(key for point in result.points for key in point.settings))
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(map(csv_text, ["point", *keys, *headers]))
    for place, (point, group) in enumerate(zip(result.points, rows, strict=True), 1):
        lead = [place, *(_cell(point.settings.get(key)) for key in keys)]
        writer.writerows([*lead, *row] for row in group)
    return buffer.getvalue()


class _MetricColumns:
    """Each metric's value and interval, and its predicted range if any row has one."""

    def __init__(self, rows: Iterable[Mapping[str, Estimate]]) -> None:
        predicted: dict[str, bool] = {}
        for row in rows:
            for name, estimate in row.items():
                predicted[name] = predicted.get(name, False) or estimate.predicted_low is not None
        self._parts = [
            (name, part) for name, has in predicted.items() for part in ("value", *_BOUNDS[: 4 if has else 2])
        ]
        self.headers = [name if part == "value" else f"{name}_{part}" for name, part in self._parts]

    def cells(self, row: Mapping[str, Estimate]) -> list[object]:
        return [getattr(row[name], part) if name in row else None for name, part in self._parts]


def points_csv(result: Result) -> str:
    columns = _MetricColumns(point.metrics for point in result.points)
    causes = list(dict.fromkeys(cause for point in result.points for cause in point.errors))

    def row(point: Point) -> list[object]:
        holds = setting(point.holds) if point.thresholds else None
        counts = [point.errors.get(cause, 0) for cause in causes]
        return [
            csv_text(point.bottleneck),
            setting(point.steady),
            holds,
            *columns.cells(point.metrics),
            *counts,
        ]

    headers = ["bottleneck", "steady", "holds", *columns.headers, *(f"errors.{cause}" for cause in causes)]
    return _sheet(result, headers, ([row(point)] for point in result.points))


def phases_csv(result: Result) -> str:
    columns = _MetricColumns(metrics for point in result.points for metrics in point.phases.values())
    rows = (
        [[csv_text(name), *columns.cells(metrics)] for name, metrics in point.phases.items()]
        for point in result.points
    )
    return _sheet(result, ["phase", *columns.headers], rows)


def timeline_csv(result: Result) -> str:
    names = list(dict.fromkeys(["time_s", *(name for point in result.points for name in point.timeline)]))
    rows = (zip_longest(*(point.timeline.get(name, ()) for name in names)) for point in result.points)
    return _sheet(result, names, rows)
