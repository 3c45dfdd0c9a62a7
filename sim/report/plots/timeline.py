"""One run, second by second."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from matplotlib.axes import Axes
from pydantic import JsonValue

from sim.report.format.text import number, shorten
from sim.report.plots.names import MOST_TIMELINES, timeline_plot
from sim.report.plots.seconds import Column, show_values, time_unit
from sim.report.plots.style import COLOURS, DASHES, GREY, Plot, new_figure, plain_ticks
from sim.report.series.axis import load_unit
from sim.report.series.sweep import Sweep
from sim.schema.events import Event, Phase
from sim.schema.result import Point

_MOST_STEPS, _MOST_OBSERVED = 400, 100
_PANELS = {
    "requests/s": {"sent": "sent", "failures": "failures", "goodput": "goodput"},
    "latency (ms)": {"p50_ms": "p50", "p99_ms": "p99", "mean_ms": "mean"},
    "requests": {"in_flight": "in flight", "queued": "queued", "activator_queue": "in the activator"},
    "pods": {
        "pods": "pods",
        "ready_pods": "ready",
        "desired_pods": "desired",
        "pods_warm": "warm pool",
        "pods_specializing": "specializing",
        "proxy_replicas": "proxy replicas",
    },
    "CPU (cores)": {"proxy_cpu_cores": "proxy CPU"},
    "memory (MiB)": {"proxy_memory_mib": "proxy memory"},
}
_MODES = {"panic": ("panic", "pods"), "proxy_mode": ("proxy mode", "requests")}
"""Columns of 0 and 1, each with its label and the panel that it shades."""
_OBSERVED = {
    "rps": ("observed", "requests/s"),
    "failures": ("observed failures", "requests/s"),
    "mean_ms": ("observed mean", "latency (ms)"),
    "ready_pods": ("observed ready", "pods"),
    "proxy_cpu_cores": ("observed", "CPU (cores)"),
}
"""What really happened, each with its label and its panel."""


def _buckets(column: Column, size: int) -> tuple[Column, Column, Column]:
    """The mean, least and greatest of each run of rows, so that a spike of one second still shows."""
    starts = np.arange(0, len(column), size)
    counts = np.add.reduceat(np.isfinite(column).astype(float), starts)
    mean = np.add.reduceat(np.nan_to_num(column), starts) / np.where(counts, counts, np.nan)
    return mean, np.fmin.reduceat(column, starts), np.fmax.reduceat(column, starts)


def _is_informative(name: str, column: Column) -> bool:
    known = column[np.isfinite(column)]
    if name in ("proxy_replicas", "proxy_memory_mib"):
        return bool(known.size and known.min() < 0.8 * known.max())
    return bool(known.any() or (known.size and name in ("goodput", "queued", "pods")))


def _markers(sweep: Sweep) -> Iterator[tuple[str, float]]:
    """When each phase starts and each event first happens, unless the sweep moves them."""

    def entries(section: str) -> list[JsonValue]:
        found = sweep.result.settings.get(section)
        moved = any(re.fullmatch(rf"{section}(\.[^.]+(\.(at|start|duration))?)?", key) for key in sweep.axes)
        return found if isinstance(found, list) and not moved else []

    end = 0.0
    with suppress(ValueError):
        for phase in map(Phase.model_validate, entries("phases")):
            start = end if phase.start is None else phase.start
            end = start + phase.duration
            yield phase.name, start
        for event in map(Event.model_validate, entries("events")):
            yield f"{event.action} {event.target}", event.at


def _mark_markers(panels: Sequence[Axes], sweep: Sweep, end: float, per: float) -> None:
    """Draws a line across every panel at each phase and event, and labels it where there is room."""
    names = dict(reversed([(at, name) for name, at in _markers(sweep) if at < end][:24]))
    free = [0.0, 0.0]  # from when each row of names is empty
    for at, name in sorted(names.items()):
        for axes in panels:
            axes.axvline(at / per, color=GREY, lw=0.7)
        label = shorten(name, 16)
        width = (len(label) + 1) * end / 72
        is_leftwards = at > end - width
        start = at - width if is_leftwards else at
        if (row := next((row for row, since in enumerate(free) if since <= start), None)) is None:
            continue
        free[row] = start + width
        panels[0].annotate(
            label,
            (at / per, 1),
            (-2 if is_leftwards else 2, -1 - 9 * row),
            xycoords=("data", "axes fraction"),
            textcoords="offset points",
            size=8,
            color="#444444",
            ha="right" if is_leftwards else "left",
            va="top",
        )
    panels[0].set_ylim(top=(1 + 0.25 * sum(map(bool, free))) * panels[0].get_ylim()[1])


def _observed_during(sweep: Sweep, seconds: Column) -> dict[str, Column]:
    """The observed rows within the timeline, without columns that hold nothing."""
    columns = {name: np.array(values, dtype=float) for name, values in sweep.result.observed.items()}
    if "time_s" not in columns:
        return {}
    inside = (columns["time_s"] >= np.nanmin(seconds) - 1) & (columns["time_s"] <= np.nanmax(seconds))
    return {name: column[inside] for name, column in columns.items() if np.nan_to_num(column[inside]).any()}


def _draw_observed(axes: Axes, unit: str, observed: dict[str, Column], per: float) -> list[float]:
    """Gives the heights that the panel must show."""
    heights = []
    for name, (label, panel) in _OBSERVED.items():
        if panel == unit and name in observed:
            size = math.ceil(len(observed[name]) / _MOST_OBSERVED)
            time, values = (_buckets(observed[key], size)[0] for key in ("time_s", name))
            marker = "x" if name == "failures" else "o"
            axes.plot(
                time / per, values, marker, color="black", mfc="none", ms=3, mew=0.7, label=label, zorder=3
            )
            heights += [float(np.nanmin(values)), float(np.nanmax(values))]
    return heights


def _draw_panel(
    axes: Axes, unit: str, time: Column, columns: dict[str, Column], size: int, heights: list[float]
) -> None:
    for index, (name, label) in enumerate(_PANELS[unit].items()):
        if name not in columns:
            continue
        mean, least, greatest = _buckets(columns[name], size)
        colour = COLOURS[index]
        # A second with a value between two without one would draw no line.
        known = np.pad(np.isfinite(mean), 1)
        alone = known[1:-1] & ~known[:-2] & ~known[2:]
        style = "steps-mid" if unit == "pods" else "default"
        axes.plot(time, mean, color=colour, ls=DASHES[index % len(DASHES)], lw=1.3, label=label, ds=style)
        if alone.any():
            axes.plot(time[alone], mean[alone], ".", color=colour, ms=3)
        if size > 1:
            axes.fill_between(time, least, greatest, color=colour, alpha=0.3, lw=0.6)
        heights += [float(np.nanmin(least)), float(np.nanmax(greatest))]
    if unit == "latency (ms)" and 0 < 50 * min(heights) < max(heights):
        axes.set_yscale("log")
    else:
        axes.set_ylim(0, 1.1 * max(heights) or 1)
    for name, (label, panel) in _MODES.items():
        if panel == unit and name in columns:
            on = np.nan_to_num(_buckets(columns[name], size)[2]) > 0
            axes.fill_between(
                time,
                0,
                on,
                step="mid",
                color=GREY,
                alpha=0.15,
                lw=0,
                label=label,
                transform=axes.get_xaxis_transform(),
            )
    plain_ticks(axes.yaxis, whole=unit in ("pods", "requests"))
    axes.set_ylabel(unit, size=9)
    axes.legend(
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=4,
        borderaxespad=0,
        borderpad=0.1,
        fontsize=8.5,
        handlelength=1.6,
        handletextpad=0.4,
        columnspacing=0.9,
        labelspacing=0.2,
    )


def _with_unit(label: str, unit: str) -> str:
    """`p99 (ms)` on the panel `latency (ms)`."""
    return f"{label} /s" if unit.endswith("/s") else " ".join([label, *unit.split()[1:]])


def _timeline(sweep: Sweep, point: Point, name: str) -> list[Plot]:
    seconds = np.array(point.timeline["time_s"], dtype=float)
    columns = {key: np.array(values, dtype=float) for key, values in point.timeline.items()}
    columns = {key: c for key, c in columns.items() if len(c) == len(seconds) and _is_informative(key, c)}
    if "mean_ms" not in (observed := _observed_during(sweep, seconds)):
        columns.pop("mean_ms", None)
    units = [unit for unit, names in _PANELS.items() if columns.keys() & names]
    if not units:
        return []
    end = float(np.nan_to_num(seconds).max())
    per, unit_of_time = time_unit(end)
    size = math.ceil(len(seconds) / _MOST_STEPS)
    time = _buckets(seconds, size)[0] / per
    title = f"Timeline at {sweep.label(point)}" if sweep.keys else "Timeline"
    figure = new_figure(title, 0.9 + 1.2 * len(units))
    panels = figure.subplots(len(units), sharex=True, squeeze=False)[:, 0]
    for axes, unit in zip(panels, units, strict=True):
        _draw_panel(axes, unit, time, columns, size, _draw_observed(axes, unit, observed, per))
    _mark_markers(list(panels), sweep, end, per)
    panels[-1].set_xlim(max(np.nanmin(seconds) - 1, 0) / per, end / per or 1)
    panels[-1].set_xlabel(f"time ({unit_of_time})")
    plain_ticks(panels[-1].xaxis)
    figure.align_ylabels()
    labels = {key: _with_unit(label, unit) for unit in units for key, label in _PANELS[unit].items()}
    show_values(list(panels), per, {labels[key]: (seconds, columns[key]) for key in labels if key in columns})
    caption = "The first replication."
    if size > 1:
        caption += f" Lines are means over {number(size)} s; bands reach the extremes of single seconds."
    if observed:
        caption += " Black marks are what was observed, averaged over Prometheus' window."
    return [Plot(name, title, figure, caption)]


def timelines(sweep: Sweep) -> list[Plot]:
    """Plots a timeline for each of a few alternative set-ups, or else for the worst point."""
    points = [point for point in sweep.points if point.timeline.get("time_s")]
    if len(points) > MOST_TIMELINES or any(map(load_unit, sweep.keys)):
        points = [point for point in points if point is sweep.worst] or points[-1:]
    return [
        plot
        for place, point in enumerate(points, 1)
        for plot in _timeline(sweep, point, timeline_plot(place))
    ]
