"""The JSON answers of Prometheus and Grafana."""

from typing import Any

from sim.importers.documents import (
    Object,
    at,
    list_at,
    number_at,
    object_at,
    text_at,
)
from sim.importers.rates.series import Rates, Series
from sim.importers.text import shown
from sim.schema.errors import InputError


def _add(found: dict[str, Series], name: str, series: Series) -> None:
    found[name if name not in found else f"{name} ({len(found) + 1})"] = series


def _labelled(labels: Object) -> str:
    pairs = ",".join(f'{key}="{value}"' for key, value in labels.items() if key != "__name__")
    return (text_at(labels, "__name__") or "") + (f"{{{pairs}}}" if pairs else "") or "value"


def _points(pairs: Any, seconds_per_unit: float) -> Series:
    read = (
        (number_at(pair[0]), number_at(pair[1]))
        for pair in pairs
        if isinstance(pair, list | tuple) and len(pair) == 2
    )
    return {round(t * seconds_per_unit, 3): rate for t, rate in read if t is not None and rate is not None}


def read_answers(answers: list[Object]) -> Rates | None:
    found: dict[str, Series] = {}
    tool, kind = "prometheus", "query_range"
    for answer in answers:
        if at(answer, "status") == "error" and "errorType" in answer:
            raise InputError(f"Prometheus answered with an error: {shown(str(at(answer, 'error')), 200)}")
        if at(answer, "resultType") in ("vector", "scalar"):
            raise InputError(
                "this Prometheus answer is for a single instant; ask /api/v1/query_range instead"
            )
        if at(answer, "resultType") == "matrix" and not list_at(answer, "result"):
            raise InputError("this Prometheus answer holds no series; check the query and its time range")
        if "metric" in answer and list_at(answer, "values"):
            _add(found, _labelled(object_at(answer, "metric")), _points(answer["values"], 1))
        columns = [column for column in list_at(answer, "data", "values") if isinstance(column, list)]
        for described, column in zip(list_at(answer, "schema", "fields")[1:], columns[1:], strict=False):
            tool, kind = "grafana", "data-frames"
            name = text_at(described, "config", "displayNameFromDS") or _labelled(
                object_at(described, "labels")
            )
            _add(found, name, _points(zip(columns[0], column, strict=False), 1e-3))
    return Rates(tool, kind, found) if found else None
