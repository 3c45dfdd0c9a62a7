"""Tables that say where a verdict was decided: the worst functions, windows and periods."""

from collections.abc import Sequence

from sim.report.format.tables import FAIL, PASS, Table
from sim.report.format.text import metric_label, number, percent, shown
from sim.runner.stats.checks import time_span
from sim.schema.result import Period, Verdict

_MOST_ROWS = 10
_OF_A_PERIOD = ("rps", "p99_ms", "error_ratio")


def threshold_value(threshold: str, value: float | None) -> str:
    """A value in the unit of the threshold's bound. A condition that has no bound has no value."""
    if value is None:
        return "no data" if any(sign in threshold for sign in "<=>") else ""
    return percent(value) if "%" in threshold else number(value, 4)


def offenders_tables(verdicts: Sequence[Verdict], where: str) -> list[Table]:
    tables = []
    for verdict in verdicts:
        scope, worst = verdict.threshold.strip().partition(".")[0], verdict.worst
        rows = [
            [each.name, PASS if each.holds else FAIL, threshold_value(verdict.threshold, each.value)]
            for each in worst[:_MOST_ROWS]
        ]
        note = f"{len(worst) - _MOST_ROWS} more fail; the JSON lists them." if worst[_MOST_ROWS:] else ""
        if scope == "window":
            note = "Each is from one replication. The threshold judges the mean of each replication's worst."
        if rows and (not verdict.holds or worst[0].value):
            title = f"The worst {scope}s for {verdict.threshold}{where}"
            tables.append(Table(title, [scope, "verdict", "value"], rows, prose=("verdict",), note=note))
    return tables


def periods_table(periods: Sequence[Period], judged: bool = True) -> list[Table]:
    rows = [
        [
            each.reason,
            time_span(each.start_s, each.end_s),
            *([PASS if each.holds else FAIL] if judged else []),
            *(number(shown(name, each.metrics.get(name)).value) for name in _OF_A_PERIOD),
        ]
        for each in periods[:_MOST_ROWS]
    ]
    headers = ["period", "from the start", *(["verdict"] if judged else []), *map(metric_label, _OF_A_PERIOD)]
    note = (
        f"The load is too long to replay whole, so its {len(periods)} hardest periods were judged. "
        "Latencies, ratios and peaks are the worst period's; totals and means are of the whole load."
    )
    prose = ("from the start", "verdict")
    return (
        [Table("The hardest periods, the worst first", headers, rows, prose=prose, note=note)] if rows else []
    )
