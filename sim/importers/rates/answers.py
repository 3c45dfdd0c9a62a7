"""The JSON answers of Prometheus and Grafana."""

from collections.abc import Iterable
from typing import Any

from sim.importers.documents import Object, at, list_at, number_at, object_at, objects, text_at
from sim.importers.rates.names import Meaning, read_name
from sim.importers.rates.series import Export, Series
from sim.importers.text import shown
from sim.schema.errors import InputError

_GRAFANA_UNITS = {
    "reqps": "rps",
    "reqpm": "rpm",
    "s": "seconds",
    "percentunit": "percent",
    "decbytes": "bytes",
}


def read_answers(documents: list[Any]) -> Export | None:
    """None if the documents hold no series."""
    export, found = Export("prometheus", "query_range"), dict[str, Series]()
    stated_step = None
    for document in documents:
        query = ""
        for key, answer in objects(document):
            _refuse_failure(answer)
            # Scripts save an answer beside its query, or under a name of their own.
            query = text_at(answer, "query") or text_at(answer, "expr") or query
            if at(answer, "data", "resultType"):
                export.warnings += [
                    f"Prometheus warned, so data may be missing: {shown(str(warning), 200)}"
                    for warning in list_at(answer, "warnings")[:10]
                ]
                for result in list_at(answer, "data", "result"):
                    _add(found, _from_result(result, query or key or ""))
                stated_step = number_at(answer, "step") or stated_step
            elif key != "data":
                for result in list_at(answer, "result") if at(answer, "resultType") else ():
                    _add(found, _from_result(result, query))
            for series in _from_frame(answer):
                export.tool, export.format = "grafana", "data-frames"
                _add(found, series)
        for result in document if isinstance(document, list) else [document]:  # cut out, as by jq
            if list_at(result, "values") and "metric" in result:
                _add(found, _from_result(result, ""))
    export.series = list(found.values())
    # A query is evaluated at one step for all of its series.
    steps = [min(series.intervals().tolist()) for series in export.series if len(series.points) > 1]
    step = min(filter(None, [*steps, stated_step]), default=None)
    for series in export.series:
        series.step = step and round(step, 3)
    return export if found else None


def _refuse_failure(answer: Object) -> None:
    if at(answer, "status") == "error" and "errorType" in answer:
        raise InputError(f"Prometheus answered with an error: {shown(str(at(answer, 'error')), 200)}")
    if at(answer, "resultType") in ("vector", "scalar"):
        raise InputError("this Prometheus answer is for a single instant; ask /api/v1/query_range instead")
    if at(answer, "resultType") == "matrix" and not list_at(answer, "result"):
        raise InputError("this Prometheus answer holds no series; check the query and its time range")


def _add(found: dict[str, Series], series: Series) -> None:
    """The parts of a range that was asked for in pieces join up; other series of one name stay apart."""
    known = found.setdefault(series.name, series)
    shared = known.points.keys() & series.points.keys()
    is_alike = known.meaning == series.meaning and ("(" not in series.query or known.query == series.query)
    if is_alike and all(known.points[t] == series.points[t] for t in shared):
        known.points |= series.points
    else:
        series.name += f" ({len(found) + 1})"
        found[series.name] = series


def _series(metric: Object, query: str, pairs: Iterable[Any], seconds_per_unit: float) -> Series:
    labels = {key: str(value) for key, value in metric.items() if key != "__name__"}
    selector = "{" + ",".join(f'{key}="{value}"' for key, value in labels.items()) + "}" if labels else ""
    name = text_at(metric, "__name__") or ""
    meaning = read_name((name or query) + selector, is_metric=bool(name))
    series = Series((name + selector) or query or "value", meaning, labels, metric=name, query=query)
    for pair in pairs:
        if isinstance(pair, list | tuple) and len(pair) == 2:
            time, value = number_at(pair[0]), number_at(pair[1])
            if time is not None and value is not None:
                series.points[round(time * seconds_per_unit, 3)] = value
            elif str(pair[1]).startswith("-") and pair[1] != "-Inf":
                series.meaning = Meaning("other")
    return series


def _from_result(result: Any, query: str) -> Series:
    if list_at(result, "histograms"):
        raise InputError("this is a native histogram, not a request rate; export its histogram_count(rate())")
    return _series(object_at(result, "metric"), query, list_at(result, "values"), 1)


def _from_frame(frame: Object) -> Iterable[Series]:
    columns = [column for column in list_at(frame, "data", "values") if isinstance(column, list)]
    query = (text_at(frame, "schema", "meta", "executedQueryString") or "").partition("\n")[0]
    for field, column in zip(list_at(frame, "schema", "fields")[1:], columns[1:], strict=False):
        legend, unit = (text_at(field, "config", key) or "" for key in ("displayNameFromDS", "unit"))
        described = query.removeprefix("Expr: ") or f"{legend} {_GRAFANA_UNITS.get(unit, unit)}".strip()
        pairs = zip(columns[0], column, strict=False)
        series = _series(object_at(field, "labels"), described or text_at(field, "name") or "", pairs, 1e-3)
        series.name = legend or series.name
        yield series
