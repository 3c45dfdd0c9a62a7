"""Asks a server for the history of some functions, and gives the answers as the files to save."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import median

from sim.importers.documents import Object, number_at
from sim.importers.prometheus.client import Server, Span
from sim.importers.prometheus.queries import Queries
from sim.importers.prometheus.telemetry import CPU, Metric, Telemetry

_USUAL_SCRAPE_S = 60
_SCRAPES_A_WINDOW = 4
_LONGEST_STEP_S, _POINTS = 60, 10_080
_BUCKET_POINTS = 2016
"""A histogram is a dozen series, so it gets longer steps."""
_FEW_POINTS = 200


def fetch(
    server: Server, telemetry: Telemetry, queries: Queries, start: int, end: int, step: int | None
) -> dict[str, str]:
    """The text of each answer that has a series, by the name of its file. `step`: None chooses one."""
    length = end - start
    sparse = math.ceil(length / _FEW_POINTS)

    def span(every: int) -> Span:
        return Span(end - max(length // every - 1, 0) * every, end, every)  # each point stands for a step

    def scrape_interval(metrics: Iterable[Metric]) -> int:
        results = server.query_range(queries.scrape_interval(metrics), span(sparse))
        seen = [value for result in results for _, value in _points(result)]
        return max(1, round(median(seen))) if seen else _USUAL_SCRAPE_S

    counters = [each for each in telemetry.metrics if each.kind == "requests"]
    scrape = scrape_interval(counters)
    fine = step or max(scrape, min(_LONGEST_STEP_S, math.ceil(length / _POINTS)))
    coarse = fine * math.ceil(length / fine / _BUCKET_POINTS)

    def window(every: int, interval: int = scrape) -> int:
        return max(every, _SCRAPES_A_WINDOW * interval)

    def planned() -> Iterator[tuple[Iterable[tuple[str, str]], int]]:
        for metric in telemetry.metrics:
            every = coarse if metric.kind == "buckets" else fine
            yield queries.of_platform(metric, window(every)), every
        totals = [each for each in counters if each.vantage == "proxy" or callable(each.vantage)]
        yield [queries.of_every_function(metric, window(fine)) for metric in totals], fine
        yield queries.of_containers(window(fine, scrape_interval([CPU]))), fine
        yield queries.of_starts(window(sparse)), sparse

    files = {}
    for asked, every in planned():
        for name, query in asked:
            if results := server.query_range(query, span(every)):
                files[f"{name}.json"] = _saved(query, every, results)
    return files


def _points(result: Object) -> Iterator[tuple[float, float]]:
    for pair in result["values"]:
        if isinstance(pair, list) and len(pair) == 2:
            time, value = map(number_at, pair)
            if time is not None and value is not None:
                yield time, value


def _saved(query: str, step: int, results: list[Object]) -> str:
    """Prometheus' own form, with the query beside it and without the digits that mean nothing."""
    series = [
        {
            "metric": result["metric"],
            "values": [[round(t), f"{v:.6g}" if v < 1e6 else f"{v:.0f}"] for t, v in _points(result)],
        }
        for result in results
    ]
    data = {"resultType": "matrix", "result": series}
    answer = {"query": query, "step": step, "status": "success", "data": data}
    return json.dumps(answer, separators=(",", ":")) + "\n"


def is_saved_answer(path: Path) -> bool:
    """Whether `fetch` gave this file."""
    with path.open("rb") as file:
        return bool(re.match(rb'\{"query":".*","step":\d+,"status":"success",', file.read(2**20)))
