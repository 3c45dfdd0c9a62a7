"""Fission's own benchmark: its results file and its trend files. The loads are that harness's defaults."""

import re
from collections.abc import Iterator
from typing import Any

from sim.importers.documents import Object, at, list_at, number_at, object_at, text_at
from sim.importers.quantities import MS_PER, number, whole
from sim.importers.reports.run import Run

_METRIC = re.compile(r"(?:(.+)_)??(?:(cold|burst)_)?(p50|p95|p99|p99\.9|max|throughput|error_rate)")
_LEVEL = re.compile(r"(c|rps)(\d{1,6})")
_FIELDS = {"throughput": "rps", "error_rate": "error_ratio", "p99.9": "p999_ms"}
_DEFAULT = "the benchmark's default"
_CLIENTS, _BURST, _WARMUP_S, _MEASURED_S, _TIMEOUT_S = 50, 10, 10, 60, 60


def read_json(document: Any) -> Iterator[Run]:
    """A results object, or a trend array of `<scenario>/<metric>` entries."""
    for scenario in list_at(document, "scenarios"):
        if (name := text_at(scenario, "name")) and not at(scenario, "skipped"):
            for run in _read_scenario(name, list_at(scenario, "metrics"), object_at(scenario, "meta")):
                if at(scenario, "error"):
                    run.warnings.append("this scenario ended in an error, so its results may be partial")
                yield run
    scenarios: dict[str, list[Object]] = {}
    for entry in document if isinstance(document, list) else list_at(document, "benches"):
        name, _, metric = (text_at(entry, "name") or "").partition("/")
        if metric and "unit" in entry:
            scenarios.setdefault(name, []).append({**entry, "name": metric})
    for name, metrics in scenarios.items():
        yield from _read_scenario(name, metrics, {})


def _read_scenario(name: str, metrics: list[Any], meta: Object) -> Iterator[Run]:
    runs: dict[tuple[str, str], Run] = {}
    others = {text_at(metric, "name"): number_at(metric, "value") for metric in metrics}
    for metric in metrics:
        match, value = _METRIC.fullmatch((text_at(metric, "name") or "")[:100]), number_at(metric, "value")
        if not match or value is None:
            continue
        level, kind, statistic = match[1] or "", match[2] or "", match[3]
        run = runs.setdefault((level, kind), Run("fission-benchmark", "json", name=f"{name} {level}".strip()))
        field = _FIELDS.get(statistic, f"{statistic}_ms")
        setattr(run, field, value * MS_PER.get(text_at(metric, "unit") or "", 1) if "_ms" in field else value)
    for (level, kind), run in runs.items():
        if kind:
            _set_cold_start(run, kind, meta, others)
        else:
            _set_steady_load(run, level, meta)
        if (hits := others.get("endpointcache_hit_ratio")) is not None:
            run.metrics["hit_ratio"] = hits
        if executor := text_at(meta, "executor"):
            run.details["executor"] = executor
        yield run


def _set_cold_start(run: Run, kind: str, meta: Object, others: dict[str | None, float | None]) -> None:
    if (samples := whole(others.get("samples"))) is not None:
        failures = whole(others.get("failures")) or 0
        run.set_counts(samples + failures, failures)
    stated = whole(number_at(meta, "burst"))
    burst = 1 if kind == "cold" else stated or _BURST
    run.set_load("burst", burst, None if kind == "cold" or stated else _DEFAULT)
    run.setup["function.pods"] = 0


def _set_steady_load(run: Run, level: str, meta: Object) -> None:
    match = _LEVEL.fullmatch(level)
    if match and match[1] == "rps":
        run.set_rate(number(match[2]))
    else:
        run.concurrency = int(match[2]) if match else whole(number_at(meta, "concurrency"))
        run.set_clients(run.concurrency or _CLIENTS, None if run.concurrency else _DEFAULT)
    for key, seconds in (
        ("duration", _WARMUP_S + _MEASURED_S),
        ("warmup", _WARMUP_S),
        ("timeout", _TIMEOUT_S),
    ):
        run.set_seconds(key, seconds, _DEFAULT)
