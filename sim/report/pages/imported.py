"""What `sim import` found, as tables."""

from sim.importers.manifests.manifest import Manifest, flattened
from sim.importers.prometheus.recognition import summaries
from sim.importers.reports import Run
from sim.report.format.tables import Table
from sim.report.format.text import MISSING, metric_label, number, percent, setting
from sim.scaffold.contents import Contents

_LATENCIES = ("mean_ms", "p50_ms", "p95_ms", "p99_ms")


def import_tables(files: list[Contents]) -> list[Table]:
    manifests = [manifest for contents in files for manifest in contents.manifests]
    shown = [manifest for manifest in manifests if manifest.tool != "kubernetes"]
    tables = [_runs(files), _traces(files), _series(files), *map(_manifest, shown or manifests)]
    return [table for table in tables if table.rows]


def _load(run: Run) -> str:
    settings = run.settings()
    for kind, form in (("clients", "{} clients"), ("rate", "{}/s"), ("burst", "{} at once")):
        if (key := f"load.{kind}") in settings:
            return ("~" if key in run.assumed else "") + form.format(setting(settings[key]))
    return MISSING


def _runs(files: list[Contents]) -> Table:
    rows = []
    for contents in files:
        for run in contents.runs:
            place = f":{run.line} {run.name or ''}".rstrip() if len(contents.runs) > 1 else ""
            values = run.values()
            numbers = [number(run.requests), number(values.get("rps")), percent(run.error_ratio)]
            latencies = [number(getattr(run, name)) for name in _LATENCIES]
            rows.append([contents.path.name + place, run.tool, _load(run), *numbers, *latencies])
    headers = ["report", "tool", "load", "requests", "rps", "errors", *map(metric_label, _LATENCIES)]
    note = "Results are as each tool means them."
    note += " A load with ~ is inferred." if any(row[2].startswith("~") for row in rows) else ""
    return Table("Load tests", headers, rows, prose=("tool",), note=note)


def _traces(files: list[Contents]) -> Table:
    keys = ("series", "points", "step_s", "duration_s", "mean_value", "max_value")
    rows = []
    for contents in files:
        if contents.rates:
            numbers = contents.rates.statistics()
            rows.append([contents.path.name, *(number(numbers[key]) for key in keys)])
    headers = ["file", "series", "points", "step s", "length s", "mean /s", "peak /s"]
    return Table(
        "Rates over time", headers, rows, note="The request rates are summed. Replay one with load.trace."
    )


def _series(files: list[Contents]) -> Table:
    rows = [
        [contents.path.name, *(MISSING if value is None else setting(value) for value in summary.values())]
        for contents in files
        for summary in summaries(contents.recorded)
    ]
    headers = ["file", "measures", "metric", "series", "step s"]
    note = "Give these to `sim init` with the manifests. Only requests are replayed."
    return Table("Production history", headers, rows, prose=("measures", "metric"), note=note)


def _manifest(manifest: Manifest) -> Table:
    rows = [[key, setting(value)] for key, value in flattened(manifest.settings).items()]
    return Table(manifest.label, ["setting", "value"], rows or [[MISSING, MISSING]], prose=("value",))
