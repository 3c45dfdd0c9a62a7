"""One metric over a sweep of two keys."""

import numpy as np
from matplotlib.colors import LogNorm, Normalize
from matplotlib.lines import Line2D

from sim.report.format.text import number, short_keys, shorten
from sim.report.plots import hover
from sim.report.plots.curves import label_steps, metric_axis_label, metric_name
from sim.report.plots.style import SEQUENTIAL, Plot, add_legend, new_figure, plain_ticks
from sim.report.series.sweep import Sweep


def heat_map(sweep: Sweep, name: str, metric: str) -> Plot:
    """Plots a metric over two keys. Cells show their values if those fit, and a cross marks a breach."""
    across, up = sweep.axes[sweep.axis.key], sweep.axes[sweep.others[0]]
    values = np.full((len(up.values), len(across.values)), np.nan)
    breached = []
    for point in sweep.points:
        row, column = (axis.index(sweep.value(point, axis.key)) for axis in (up, across))
        values[row, column] = np.nan if (value := point.metric(metric).value) is None else value
        if not point.holds:
            breached.append((column, row))
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    log = low > 0 and high > 30 * low
    # Over a narrow range, the full run of colours would make noise look like an effect.
    norm = LogNorm(low, high) if log else Normalize(min(low, 0.5 * high), high or 1)
    names = short_keys([across.key, up.key])
    title = f"{metric_name(metric)} by {names[across.key]} and {names[up.key]}"
    title = title if title[1].isdigit() else title[0].upper() + title[1:]
    figure = new_figure(title, min(5.2, max(3.2, 1.6 + 0.32 * len(up.values))))
    axes = figure.subplots()
    edges = [np.arange(len(axis.values) + 1) - 0.5 for axis in (across, up)]
    mesh = axes.pcolormesh(*edges, values, norm=norm, cmap=SEQUENTIAL, edgecolors="white", linewidth=0.3)
    bar = figure.colorbar(mesh, label=metric_axis_label(metric) + (", log scale" if log else ""))
    plain_ticks(bar.ax.yaxis)
    longest = max(len(number(float(value))) for value in values.flat)
    has_numbers = len(across.values) * (longest + 1) <= 48 and len(up.values) <= 12

    def ink(column: int, row: int) -> str:
        value = values[row, column]
        return "white" if np.isfinite(value) and norm(value) < 0.6 else "black"

    if has_numbers:
        for (row, column), value in np.ndenumerate(values):
            axes.text(column, row, number(float(value)), ha="center", va="center", size=8, c=ink(column, row))
    for point in () if has_numbers else sweep.points:
        row, column = (axis.index(sweep.value(point, axis.key)) for axis in (up, across))
        lines = [sweep.label(point), f"{metric_axis_label(metric)}: {number(point.metric(metric).value)}"]
        hover.over_area(axes, (column - 0.5, column + 0.5), (row - 0.5, row + 0.5), lines)
    if breached:
        corner = np.array(breached) + (0.33 if has_numbers else 0)
        inks = [ink(*cell) for cell in breached]
        axes.scatter(corner[:, 0], corner[:, 1], s=14, c=inks, marker="x", linewidths=1)
        add_legend(figure, [(Line2D([], [], ls="", marker="x", color="black"), "breaches a threshold")])
    axes.grid(visible=False)
    label_steps(axes, across, most=8)
    label_steps(axes, up, "y", most=14)
    # The ticks are the values as written, which carry their own units.
    labels = [axis.label if axis.key.startswith("load.") else names[axis.key] for axis in (across, up)]
    axes.set(xlabel=shorten(labels[0], 44), ylabel=shorten(labels[1], 32))
    return Plot(name, title, figure)
