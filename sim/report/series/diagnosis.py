"""What a result means: its verdict, what limits it, what went wrong and when, and how to size it."""

from collections.abc import Callable, Iterable, Sequence

from sim.report.format.tables import FAIL, PASS, Table
from sim.report.format.text import MISSING, counted, number, percent, setting, settings_label
from sim.report.series.axis import load_unit
from sim.report.series.metric_tables import DETAILED_POINTS, thresholds_of
from sim.report.series.sweep import Sweep
from sim.report.series.verdicts import offenders_tables, periods_table, threshold_value
from sim.schema.metrics import BOTTLENECKS
from sim.schema.result import Finding, Point, Result

WAITING = "wait: "
"""The prefix of a stage that is spent queueing at a limit."""
_POINTS_WITH_OWN_FINDINGS = 4
_UNEVEN = 1.25
"""Shares are worth showing when the largest is this many times the smallest."""


def provenance(result: Result) -> str:
    model = [f"model {result.model.name}"] if result.model else []
    points = [counted(len(result.points), "point")] if len(result.points) > 1 else []
    return ", ".join([*model, *points, counted(result.replications, "replication"), f"seed {result.seed}"])


def _where(sweep: Sweep, points: Sequence[Point]) -> str:
    """A short description of some of a sweep's points."""
    if len(points) == len(sweep.points):
        return "every point"
    if len(sweep.keys) == 1 and len(points) <= 6:
        return f"{sweep.headers[0]}={', '.join(sweep.cells(point)[0] for point in points)}"
    if len(points) <= 2:
        return "; ".join(map(sweep.label, points))
    return f"{len(points)} points, the first {sweep.label(points[0])}"


def verdict(sweep: Sweep) -> str:
    """Whether the result holds, and why not; empty if there are no thresholds."""
    failing = [point for point in sweep.points if not point.holds]
    if not any(point.thresholds for point in sweep.points):
        return ""
    if not failing:
        return f"Every threshold holds{' at every point' if len(sweep.points) > 1 else ''}."
    reasons = "; ".join(failing[0].reasons[:3])
    if len(sweep.points) == 1:
        return f"It does not hold: {reasons}."
    count = f"{len(failing)} of {len(sweep.points)}"
    return f"It does not hold at {count} points. At {sweep.label(failing[0])}, {reasons}."


def reach(sweep: Sweep) -> list[str]:
    """For each series along a load, a sentence on the highest load that it carries."""
    key = sweep.along
    if not key or key not in sweep.keys or not load_unit(key) or len(sweep.series) > 8:
        return []
    sentences = []
    for series in sweep.series:
        points = sorted(series.points, key=sweep.x)
        loads = [f"{key}={setting(sweep.value(point, key))}" for point in points]
        broken = next((index for index, point in enumerate(points) if not point.holds), None)
        if broken is None:
            best = max(range(len(points)), key=lambda index: points[index].metric("goodput").value or 0)
            goodput = number(points[best].metric("goodput").value)
            told, at = f"the highest goodput is {goodput} a second, at {loads[best]}", points[best]
        elif broken:
            told, at = (
                f"thresholds hold up to {loads[broken - 1]} and break at {loads[broken]}",
                points[broken],
            )
        else:
            told, at = f"thresholds already break at {loads[0]}", points[0]
        told += "." if at.bottleneck == "none" else f", limited by {at.bottleneck}."
        sentences.append(
            f"With {settings_label(series.settings)}, {told}"
            if series.settings
            else told[0].upper() + told[1:]
        )
    return sentences


def bottlenecks(sweep: Sweep) -> list[str]:
    """A sentence on each bottleneck, with its remedy."""
    names = list(dict.fromkeys(point.bottleneck for point in sweep.points))
    if names == ["none"]:
        return ["No bottleneck: requests hardly wait or fail."]
    return [
        f"Bottleneck {name}: {BOTTLENECKS[name]}." if name in BOTTLENECKS else f"Bottleneck {name}."
        for name in names
        if name != "none"
    ]


def warnings(sweep: Sweep) -> list[str]:
    """Each warning once, with the points that it is about."""
    about: dict[str, list[Point]] = {}
    for point in sweep.points:
        for text in point.warnings:
            about.setdefault(text, []).append(point)
    told = [
        f"at {_where(sweep, points)}: {text}" if sweep.keys else text
        for text, points in about.items()
        if text not in sweep.result.warnings
    ]
    if len(told) > DETAILED_POINTS:
        told[DETAILED_POINTS - 1 :] = [f"{len(told) - DETAILED_POINTS + 1} more are in result.json"]
    return [*sweep.result.warnings, *told]


def _detail(
    sweep: Sweep,
    title: str,
    headers: Sequence[str],
    rows_of: Callable[[Point], Iterable[Sequence[str]]],
    prose: Sequence[str] = (),
    most: int = DETAILED_POINTS,
) -> list[Table]:
    """A table of any number of rows for each point; none if no point has a row."""
    points, note = sweep.sample([point for point in sweep.points if list(rows_of(point))], most)
    # Several key columns would leave no room for sentences.
    folded = len(sweep.keys) > 1 and bool(prose)
    keys = [", ".join(sweep.headers)] if folded else sweep.headers
    rows = [
        [*([", ".join(sweep.cells(point))] if folded else sweep.cells(point)), *row]
        for point in points
        for row in rows_of(point)
    ]
    return [Table(title, [*keys, *headers], rows, len(keys) + 1, prose, note)] if rows else []


def _when(first_s: float, last_s: float) -> str:
    return " to ".join(dict.fromkeys(f"{seconds:,.1f}".removesuffix(".0") for seconds in (first_s, last_s)))


def errors(sweep: Sweep) -> list[Table]:
    def rows(point: Point) -> Iterable[Sequence[str]]:
        requests = point.metric("requests").value
        for cause, count in sorted(point.errors.items(), key=lambda item: -item[1]):
            times = point.error_times_s.get(cause)
            share = percent(count / requests if requests else None)
            yield [cause, number(count), share, _when(*times) if times else MISSING]

    return _detail(sweep, "Errors by cause", ["cause", "mean count", "of requests", "when (s)"], rows)


def _finding_text(finding: Finding) -> str:
    names_itself = finding.name.startswith("waiting-") or finding.name.replace("-", " ") in finding.message
    return finding.message if names_itself else f"{finding.name}: {finding.message}"


def findings(sweep: Sweep) -> list[Table]:
    """The table of findings: by point if few have any, and otherwise by finding."""

    def rows(point: Point) -> Iterable[Sequence[str]]:
        return [
            [_finding_text(each), _when(each.first_s, each.last_s), number(each.count)]
            for each in point.findings
        ]

    if sum(bool(point.findings) for point in sweep.points) <= _POINTS_WITH_OWN_FINDINGS:
        return _detail(sweep, "Findings", ["what happened", "when (s)", "times"], rows, ["what happened"])
    by_name: dict[str, list[tuple[Point, Finding]]] = {}
    for point in sweep.points:
        for each in point.findings:
            by_name.setdefault(each.name, []).append((point, each))
    grouped = [
        [
            _finding_text(found[0][1]),
            _where(sweep, [point for point, _ in found]),
            _when(min(each.first_s for _, each in found), max(each.last_s for _, each in found)),
        ]
        for found in by_name.values()
    ]
    note = "Each message is that of the first point; result.json has the others."
    return [Table("Findings", ["what happened", "at", "when (s)"], grouped, prose=["at"], note=note)]


def shares(sweep: Sweep) -> list[Table]:
    """The table of uneven load balancing. A pod's late start excuses a small share, but not a zero."""

    def rows(point: Point) -> Iterable[Sequence[str]]:
        pods = point.pod_shares if len(point.functions) < 2 else []
        if point.metric("cold_starts").value and min(pods, default=0) > 0:
            pods = []
        replicas = point.replica_shares
        if len(replicas) > (point.metric("proxy_replicas_mean").value or len(replicas)) + 0.01:
            replicas = []
        for name, parts in (("replicas", replicas), ("pods", pods)):
            requests = point.metric("requests").value or 0
            fair = 1 / max(len(parts), 1)
            chance = 6 * (fair / requests) ** 0.5 if requests else 0
            if parts and max(parts) > _UNEVEN * min(parts) and max(parts) - min(parts) > chance:
                each = [percent(part) for part in parts]
                spread = f"from {percent(min(parts))} to {percent(max(parts))}"
                yield [f"{len(parts)} {name}", ", ".join(each) if len(parts) <= 10 else spread]

    return _detail(
        sweep, "Uneven spread", ["over", "shares of the requests"], rows, ["shares of the requests"]
    )


def sizing(sweep: Sweep) -> list[Table]:
    def rows(point: Point) -> Iterable[Sequence[str]]:
        return [[line.key, line.value, line.rule] for line in point.sizing]

    return _detail(sweep, "Sizing of one proxy replica", ["resource", "value", "rule"], rows, ["rule"], 4)


def thresholds(sweep: Sweep) -> list[Table]:
    """The thresholds and the guards, and then the worst functions, windows and periods."""
    floors = {each.metric for each in thresholds_of(sweep) if not each.is_ceiling}
    verdicts = [(point, each) for point in sweep.points for each in (*point.thresholds, *point.guards)]
    rows = []
    for text in dict.fromkeys(each.threshold for _, each in verdicts):
        judged = [(point, each) for point, each in verdicts if each.threshold == text]
        breached = [(point, each) for point, each in judged if not each.holds]
        values = [each.value for _, each in breached or judged if each.value is not None]
        worst = (min if text.partition(">")[0].strip() in floors else max)(values, default=None)
        value = threshold_value(text, worst)
        where = [_where(sweep, [point for point, _ in breached]) if breached else ""] if sweep.keys else []
        rows.append([text, FAIL if breached else PASS, value, *where])
    headers = ["threshold", "verdict", *(["worst value", "breached at"] if sweep.keys else ["value"])]
    if sweep.keys and sweep.result.holds:
        headers, rows = headers[:-1], [row[:-1] for row in rows]
    worst_point = next((point for point in sweep.points if not point.holds), sweep.points[-1])
    where_label = f" at {sweep.label(worst_point)}" if sweep.keys else ""
    return [
        *([Table("Thresholds", headers, rows, prose=("verdict", "breached at"))] if rows else []),
        *offenders_tables([*worst_point.thresholds, *worst_point.guards], where_label),
        *periods_table(worst_point.periods, judged=bool(rows)),
    ]


def stages(sweep: Sweep) -> list[Table]:
    def rows(point: Point) -> Iterable[Sequence[str]]:
        total = sum(point.stages_ms.values())
        for stage, ms in sorted(point.stages_ms.items(), key=lambda item: -item[1]):
            if ms > 0.005 * total > 0:
                yield [stage_label(stage), number(ms), percent(ms / total)]

    return _detail(sweep, "Latency by stage", ["stage", "mean ms", "share"], rows)


def stage_label(stage: str) -> str:
    return f"{WAITING}{stage}" if stage in BOTTLENECKS else stage
