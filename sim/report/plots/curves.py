"""Curves along a sweep: latency and goodput against load, and latency against goodput."""

import math
from collections.abc import Hashable, Sequence

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from sim.report.format.text import (
    interval,
    metric_label,
    number,
    setting,
    settings_label,
    short_keys,
    shorten,
)
from sim.report.plots import hover
from sim.report.plots.style import (
    COLOURS,
    DASHES,
    GREY,
    SEQUENTIAL,
    Plot,
    add_legend,
    new_figure,
    plain_ticks,
)
from sim.report.series.axis import Axis, identity
from sim.report.series.metric_tables import thresholds_of
from sim.report.series.sweep import LATENCIES, Series, Sweep, spaced
from sim.schema.result import Measured

_MOST_PANELS = 8
_MARKERS = {"fit": "o", "check": "D"}
_OTHER_METRICS = {
    "goodput": ("goodput", "successes/s"),
    "proxy_cpu_cores": ("proxy CPU", "cores"),
    "dials_per_request": ("dials", "per request"),
    "pods_peak": ("peak scale", "pods"),
}
_BANDS = {
    "90% interval": ("low", "high", 0.25),
    "range of one real run": ("predicted_low", "predicted_high", 0.1),
}


def metric_name(metric: str) -> str:
    """A metric's name in a title, such as `p99 latency of successes`."""
    name = metric.removeprefix("ok_")
    if name not in LATENCIES:
        return _OTHER_METRICS[metric][0]
    return metric_label(name).replace(" ms", " latency") + (" of successes" if name != metric else "")


def metric_axis_label(metric: str) -> str:
    name, unit = _OTHER_METRICS.get(metric, (metric_name(metric), "ms"))
    return f"{name} ({unit})"


def label_steps(axes: Axes, axis: Axis, direction: str = "x", most: int = 10) -> None:
    """Labels evenly spaced positions with a key's values as they were written."""
    ticks = range(0, len(axis.values), math.ceil(len(axis.values) / most))
    labels = [shorten(setting(axis.brief(axis.values[tick])), 24) for tick in ticks]
    if direction == "y":
        axes.set_yticks(ticks, labels)
    elif len(labels) * (max(map(len, labels)) + 1) > 4.4 * most:
        axes.set_xticks(ticks, labels, rotation=30, ha="right", rotation_mode="anchor")
    else:
        axes.set_xticks(ticks, labels)


class _Curves:
    """One metric against the sweep's axis, or against goodput. Many series are split over panels."""

    def __init__(self, sweep: Sweep, metric: str, by_goodput: bool) -> None:
        self.sweep, self.metric, self.by_goodput = sweep, metric, by_goodput
        self.coloured = sweep.others
        if len(sweep.series) > len(COLOURS):
            self.coloured = [max(sweep.others, key=lambda key: len(sweep.axes[key].values))]
        self.panelled = [key for key in sweep.others if key not in self.coloured]
        self.panels: dict[Hashable, list[Series]] = {}
        self.labels: dict[Hashable, str] = {}
        for series in sweep.series:
            self.panels.setdefault(self._place(series, self.panelled), []).append(series)
            label = settings_label({key: series.settings[key] for key in self.coloured})
            self.labels[self._place(series, self.coloured)] = label or "simulated"
        self.legend: dict[str, Artist] = {}
        self.heights: list[float] = []

    @staticmethod
    def _place(series: Series, keys: Sequence[str]) -> Hashable:
        return tuple(identity(key, series.settings[key]) for key in keys)

    def _look(self, place: Hashable) -> tuple[str, str]:
        index, count = list(self.labels).index(place), len(self.labels)
        if count <= len(COLOURS):
            return COLOURS[index], DASHES[index % len(DASHES)]
        return to_hex(matplotlib.colormaps[SEQUENTIAL](0.9 * index / (count - 1))), "-"

    def _draw_series(self, axes: Axes, series: Series) -> None:
        sweep = self.sweep
        colour, dash = self._look(self._place(series, self.coloured))
        points = sorted(series.points, key=sweep.x)
        estimates = [point.metric(self.metric) for point in points]
        across = [point.metric("goodput").value if self.by_goodput else sweep.x(point) for point in points]
        x = np.array(across, dtype=float)
        y = np.array([estimate.value for estimate in estimates], dtype=float)
        joined = sweep.axis.is_ordered and len(points) > 1
        if not sweep.axis.is_ordered and not self.by_goodput:
            x += self._dodge(series)
        marker = "_" if not joined else "." if len(points) <= 40 else ""
        axes.plot(
            x,
            y,
            color=colour,
            ls=dash if joined else "",
            marker=marker,
            ms=5 if joined else 14,
            mew=1 if joined else 2,
        )
        self.heights += y[np.isfinite(y)].tolist()
        for point, estimate, *place in zip(points, estimates, x, y, strict=True):
            names = dict.fromkeys(["goodput"] * self.by_goodput + [self.metric])
            values = [f"{metric_label(name)}: {interval(point.metric(name))}" for name in names]
            if estimate.value is not None:
                hover.at_point(axes, place[0], place[1], [sweep.label(point) or "simulated", *values])
        for label, (low, high, alpha) in _BANDS.items():
            lows, highs = (np.array([getattr(e, end) for e in estimates], dtype=float) for end in (low, high))
            if not np.any(highs > lows):
                continue
            # A band under a curve that doubles back would cover the wrong area.
            if joined and not self.by_goodput:
                axes.fill_between(x, lows, highs, color=colour, alpha=alpha, lw=0)
            else:
                axes.vlines(x, lows, highs, color=colour, alpha=alpha + 0.1, lw=5)
            self.legend[label] = Patch(color=GREY, alpha=alpha + 0.05, lw=0)
        for measurement in series.measurements:
            self._draw_measurement(axes, measurement, colour, self._dodge(series))

    def _dodge(self, series: Series) -> float:
        """The offset that puts a series beside the others on a categorical axis."""
        if self.sweep.axis.is_ordered:
            return 0.0
        index = list(self.labels).index(self._place(series, self.coloured))
        return 0.6 * ((index + 0.5) / len(self.labels) - 0.5)

    def _draw_measurement(self, axes: Axes, measurement: Measured, colour: str, shift: float = 0) -> None:
        y = self.sweep.measured(measurement, self.metric)
        x = (
            self.sweep.measured(measurement, "goodput")
            if self.by_goodput
            else self.sweep.x(measurement) + shift
        )
        if x is None or y is None:
            return

        def mark(x: list[float], y: list[float], colour: str) -> Line2D:
            face = colour if measurement.use == "fit" else "none"
            return Line2D(x, y, ls="", marker=_MARKERS[measurement.use], ms=7, mec=colour, mfc=face, mew=1.4)

        axes.add_line(mark([x], [y], colour)).set_zorder(3)
        self.heights.append(y)
        name = f"measured: {measurement.name or settings_label(measurement.settings)}"
        goodput = [f"{metric_label('goodput')}: {number(x)}"] * self.by_goodput
        hover.at_point(axes, x, y, [name, *goodput, f"{metric_label(self.metric)}: {number(y)}"])
        label = f"{'other settings' if colour == GREY else 'measured'} ({measurement.use})"
        self.legend[label] = mark([], [], colour if colour == GREY or len(self.labels) == 1 else "black")

    def _draw_thresholds(self, panels: Sequence[Axes]) -> None:
        for threshold in thresholds_of(self.sweep):
            if threshold.metric == self.metric:
                label = f"threshold {threshold.comparison} {threshold.bound:,g}"
                # One far above the data would flatten the curve.
                if 0 < threshold.bound <= 5 * max(self.heights, default=0):
                    self.heights.append(threshold.bound)
                    for axes in panels:
                        self.legend[label] = axes.axhline(
                            threshold.bound, color="black", lw=0.9, ls=(0, (1, 2))
                        )

    def _scale(self, axes: Axes, columns: int) -> tuple[str, str]:
        """Sets the scales, which the panels share, and returns the labels of the two axes."""
        axis = self.sweep.axis
        low, high = min(self.heights, default=0), max(self.heights, default=0)
        log = self.metric.endswith("_ms") and low > 0 and high > 30 * low
        if not self.by_goodput and axis.scale == "log":
            axes.set_xscale("log")
        axes.autoscale_view()
        if log:
            axes.set_yscale("log")
            axes.set_ylim(low / 1.5, high * 1.6)
        else:
            axes.set_ylim(0, min(max(axes.get_ylim()[1], 1.08 * high), 2 * high) or 1)
        plain_ticks(axes.yaxis)
        across = metric_axis_label("goodput") if self.by_goodput else shorten(axis.label, 52)
        if self.by_goodput:
            axes.set_xlim(0, 1.03 * axes.get_xlim()[1])
            plain_ticks(axes.xaxis)
        elif axis.scale != "steps":
            plain_ticks(axes.xaxis, whole=all(position % 1 == 0 for position in axis.positions))
            if axis.scale == "log":
                across += ", log scale"
                if len(axis.positions) <= 10 // columns and min(np.diff(np.log(axis.positions))) > 0.4:
                    axes.set_xticks(axis.positions)
                    axes.set_xticks([], minor=True)
        return across, metric_axis_label(self.metric) + (", log scale" if log else "")

    def plot(self, name: str) -> Plot:
        sweep = self.sweep
        shown = spaced(list(self.panels.values()), _MOST_PANELS)
        columns = 1 if len(shown) == 1 else 2
        rows = math.ceil(len(shown) / columns)
        against = "goodput" if self.by_goodput else short_keys([sweep.axis.key])[sweep.axis.key]
        title = f"{metric_name(self.metric)} against {against}"
        title = title if title[1].isdigit() else title[0].upper() + title[1:]
        figure = new_figure(title, 3.4 if columns == 1 else 1.0 + 1.8 * rows)
        grid = list(figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).flat)
        for axes, members in zip(grid, shown, strict=False):
            for series in members:
                self._draw_series(axes, series)
            parts = settings_label({key: members[0].settings[key] for key in self.panelled}).split(", ")
            axes.set_title("\n".join(shorten(part, 32) for part in parts[:4]))
            if sweep.axis.scale == "steps" and not self.by_goodput:
                label_steps(axes, sweep.axis, most=10 // columns)
                axes.set_xlim(-0.5, len(sweep.axis.values) - 0.5)
        if len(grid) > len(shown):
            grid.pop().remove()
            grid[-2].tick_params(labelbottom=True)
        for measurement in sweep.unmatched if columns == 1 else ():
            if self.by_goodput or measurement.settings.get(sweep.axis.key) is not None:
                self._draw_measurement(grid[0], measurement, GREY)
        self._draw_thresholds(grid)
        across, up = self._scale(grid[0], columns)
        if columns == 1:
            grid[0].set(xlabel=across, ylabel=up)
        else:
            # A figure-wide label would lie under the legend.
            grid[-1].set_xlabel(across.replace(" (", "\n(", 1))
            grid[-2].set_xlabel(across.replace(" (", "\n(", 1))
            figure.supylabel(up, fontsize=10)
        entries: list[tuple[Artist, str]] = []
        for place in spaced(list(self.labels), 12):
            colour, dash = self._look(place)
            entries.append(
                (Line2D([], [], color=colour, ls=dash if sweep.axis.is_ordered else "-"), self.labels[place])
            )
        add_legend(figure, [*entries, *((handle, label) for label, handle in self.legend.items())])
        caption = (
            f"{len(shown)} of {len(self.panels)} panels are shown." if len(shown) < len(self.panels) else ""
        )
        return Plot(name, title, figure, caption)


def curve(sweep: Sweep, name: str, metric: str, by_goodput: bool = False) -> Plot:
    """Plots a metric along the sweep, with its bands, its threshold and the measurements."""
    return _Curves(sweep, metric, by_goodput).plot(name)
