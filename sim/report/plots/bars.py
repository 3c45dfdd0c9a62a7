"""Stacked bars, one for each point: latency by stage and errors by cause."""

import textwrap
from collections import Counter
from collections.abc import Container, Mapping, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from sim.report.format.text import number, shorten
from sim.report.plots import hover
from sim.report.plots.style import COLOURS, GREY, Plot, add_legend, new_figure, plain_ticks
from sim.report.series.diagnosis import WAITING, stage_label
from sim.report.series.sweep import Sweep
from sim.schema.result import Point

_MOST_BARS = 20
_MOST_EMPTY_BARS = 6
_FILLS = COLOURS[:-1]
_OTHER = "other"

Parts = Mapping[str, float]


def _largest(bars: Sequence[Parts]) -> list[str]:
    """The parts that get a colour: those that matter most to any one bar."""
    weight: dict[str, float] = {}
    for parts in bars:
        total = sum(parts.values()) or 1
        for name, amount in parts.items():
            weight[name] = max(weight.get(name, 0), amount / total)
    ranked = [name for name, share in Counter(weight).most_common(len(_FILLS)) if share >= 0.005]
    return [name for name in weight if name in ranked]


def _choose(sweep: Sweep, having: Container[int]) -> tuple[list[Point], str]:
    """The points to draw, series by series. If they are too many, only the worst point's series."""
    groups = [[point for point in series.points if id(point) in having] for series in sweep.series]
    points = [point for group in groups for point in (sorted(group, key=sweep.x) if sweep.keys else group)]
    with_worst = next((group for group in groups if any(point is sweep.worst for point in group)), [])
    if len(points) <= _MOST_BARS or len(groups) == 1 or len(with_worst) < 3:
        return sweep.sample(points, _MOST_BARS)
    kept, _ = sweep.sample(sorted(with_worst, key=sweep.x), _MOST_BARS)
    return kept, f"{len(kept)} of {len(points)} points, from the series with the worst point."


def _finish(axes: Axes, labels: Sequence[str], ends: Sequence[float], totals: Sequence[str]) -> None:
    axes.set_yticks(range(len(labels)), [shorten(label, 30) for label in labels])
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.set_xlim(0, max(ends) or 1)
    axes.grid(visible=False, axis="y")
    plain_ticks(axes.xaxis)
    for row, (end, total) in enumerate(zip(ends, totals, strict=True)):
        axes.annotate(
            total, (end, row), (4, 0), textcoords="offset points", va="center", size=9, annotation_clip=False
        )


def _bars(
    sweep: Sweep, name: str, title: str, bars: Sequence[tuple[Point, Parts]], label: str, unit: str
) -> Plot:
    parts_of = {id(point): parts for point, parts in bars}
    points, caption = _choose(sweep, parts_of)
    split = [parts_of[id(point)] for point in points]
    if not sweep.keys:
        fullest = max(split, key=len)
        ranked = sorted(fullest.items(), key=lambda item: -item[1])[:_MOST_BARS]
        if name == "stages":
            ranked = [(part, ms) for part, ms in ranked if ms >= 0.001 * ranked[0][1]]
        figure = new_figure(title, 1.3 + 0.3 * len(ranked))
        axes = figure.subplots()
        sizes = [size for _, size in ranked]
        axes.barh(range(len(ranked)), sizes, 0.7, color=COLOURS[0])
        _finish(axes, [part for part, _ in ranked], sizes, [number(size) + unit for size in sizes])
        axes.set_xlabel(label)
        return Plot(name, title, figure)

    totals = np.array([sum(parts.values()) for parts in split])
    # Beside a saturated point the others would be slivers.
    as_shares = name == "stages" and totals.max() > 15 * totals.min()
    scale = 100 / totals if as_shares else np.ones(len(totals))
    figure = new_figure(title, max(2.0, 1.35 + 0.27 * len(points)))
    axes = figure.subplots()
    named = _largest(split)
    columns = {part: np.array([parts.get(part, 0.0) for parts in split]) for part in named}
    rest = totals - sum(columns.values())
    ends = np.zeros(len(points))
    entries: list[tuple[Artist, str]] = []
    layers = [(part, amounts, fill) for (part, amounts), fill in zip(columns.items(), _FILLS, strict=False)]
    for part, amounts, fill in [*layers, *([(_OTHER, rest, GREY)] if any(rest > 0.002 * totals) else [])]:
        hatch = "////" if part.startswith(WAITING) else None
        drawn = axes.barh(
            range(len(points)), amounts * scale, 0.72, ends, color=fill, hatch=hatch, ec="white", lw=0.5
        )
        entries.append((drawn[0], part))
        ends = ends + amounts * scale
    labels = [", ".join(sweep.cells(point)) for point in points]
    for row, (parts, end) in enumerate(zip(split, ends, strict=True)):
        largest = Counter(parts).most_common(len(_FILLS))
        lines = [labels[row], *(f"{part}: {number(size)}{unit}" for part, size in largest)]
        hover.over_area(axes, (0, end), (row - 0.5, row + 0.5), lines)
    _finish(axes, labels, (totals * scale).tolist(), [number(total) + unit for total in totals])
    axes.set_xlabel("share of the mean latency (%)" if as_shares else label)
    heading = textwrap.fill(shorten(", ".join(sweep.headers), 120), 48)
    axes.set_title(heading, loc="left", pad=3, x=-0.08)
    add_legend(figure, entries)
    return Plot(name, title, figure, caption)


def stages(sweep: Sweep) -> list[Plot]:
    """Plots where the mean request spent its time. Queueing at a limit is hatched."""
    bars = [
        (point, parts)
        for point in sweep.points
        if (parts := {stage_label(stage): ms for stage, ms in point.stages_ms.items() if ms > 1e-6})
    ]
    return [_bars(sweep, "stages", "Latency by stage", bars, "mean latency (ms)", " ms")] if bars else []


def errors(sweep: Sweep) -> list[Plot]:
    bars = [
        (point, {cause: 100 * count / requests for cause, count in point.errors.items()})
        for point in sweep.points
        if (requests := point.metric("requests").value)
    ]
    if sum(not parts for _, parts in bars) > _MOST_EMPTY_BARS:
        bars = [(point, parts) for point, parts in bars if parts]
    if not any(parts for _, parts in bars):
        return []
    return [_bars(sweep, "errors", "Errors by cause", bars, "failed requests (%)", "%")]
