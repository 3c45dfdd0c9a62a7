"""Load against latency, drawn in plain characters."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

from sim.report.format.text import metric_label, number, setting, settings_label, shorten
from sim.report.series.sweep import Sweep, spaced

_HEIGHT = 13
_SERIES = "ABCDEF"
_MEASURED = {"fit": "x", "check": "+"}
_BOTH = "#"


def _scale(values: Sequence[float], cells: int, log: bool) -> Callable[[float], int]:
    warp: Callable[[float], float] = math.log if log else float
    low, high = warp(min(values)), warp(max(values))
    return lambda value: round((warp(value) - low) / ((high - low) or 1) * (cells - 1))


def _round_range(low: float, high: float) -> tuple[float, float]:
    """Four round steps that hold the values. They span at least half the top, so that noise stays flat."""
    low = min(low, high / 2)
    power = 10.0 ** math.floor(math.log10((high - low) / 4))
    steps = (power * factor for factor in (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 15, 20))
    step = next(step for step in steps if (low // step + 4) * step >= high)
    return low // step * step, (low // step + 4) * step


def _tick_line(sweep: Sweep, column: Callable[[float], int], width: int) -> str:
    """The axis's own values under their columns, as many as fit, always with the last."""
    axis = sweep.axis
    line = [" "] * width
    ticks = list(zip(axis.positions, axis.values, strict=True))
    for position, value in [ticks[-1], *spaced(ticks[:-1], 12)]:
        label = shorten(setting(value) if axis.scale == "steps" else f"{position:,.6g}", 16)
        start = max(0, min(column(position) - len(label) // 2, width - len(label)))
        if set(line[max(0, start - 1) : start + len(label) + 1]) == {" "}:
            line[start : start + len(label)] = label
    return "".join(line).rstrip()


def text_plot(sweep: Sweep, width: int) -> list[str]:
    """The latency curve as lines of text no wider than `width`; none if the result has no curve."""
    if not sweep.keys or not sweep.latencies or not sweep.axis.is_ordered or width < 40:
        return []
    metric = sweep.latencies[0]
    drawn = spaced([each for each in sweep.series if each.measurements] or sweep.series, len(_SERIES))
    if len(sweep.series) <= len(_SERIES):
        drawn = sweep.series
    curves = [
        sorted(
            (sweep.x(point), y) for point in series.points if (y := point.metric(metric).value) is not None
        )
        for series in drawn
    ]
    marks = [
        (sweep.x(measurement), y, _MEASURED[measurement.use])
        for series in drawn
        for measurement in series.measurements
        if (y := sweep.measured(measurement, metric)) is not None
    ]
    heights = [y for curve in curves for _, y in curve] + [y for _, y, _ in marks]
    if not any(len(curve) > 1 for curve in curves) or max(heights) <= 0:
        return []
    log = min(heights) > 0 and max(heights) > 30 * min(heights)
    low, high = (min(heights), max(heights)) if log else _round_range(min(heights), max(heights))
    levels = [step / (_HEIGHT - 1) for step in range(_HEIGHT)]
    labels = [number(low * (high / low) ** at if log else low + (high - low) * at) for at in levels]
    margin = max(map(len, labels[::3]))
    columns = min(width, 80) - margin - 3
    column = _scale(sweep.axis.positions, columns, sweep.axis.scale == "log")
    row = _scale([low, high], _HEIGHT, log)

    grid = [[" "] * columns for _ in range(_HEIGHT)]
    cells = [[(column(x), row(y)) for x, y in curve] for curve in curves]
    for (x0, y0), (x1, y1) in (pair for curve in cells for pair in pairwise(curve)):
        steps = max(x1 - x0, abs(y1 - y0))
        for step in range(steps):
            grid[y0 + round((y1 - y0) * step / steps)][x0 + round((x1 - x0) * step / steps)] = "."
    symbols = _SERIES if len(sweep.series) > 1 else "o"
    for symbol, curve in zip(symbols, cells, strict=False):
        for across, up in curve:
            grid[up][across] = symbol
    for x, y, symbol in marks:
        grid[row(y)][column(x)] = _BOTH if grid[row(y)][column(x)] in symbols + _BOTH else symbol

    used = {symbol for line in grid for symbol in line}
    meanings = {"x": "measured (fit)", "+": "measured (check)", _BOTH: "measured and simulated coincide"}
    legend = [
        f"{symbol} {settings_label(series.settings) or 'simulated'}"
        for symbol, series in zip(symbols, drawn, strict=False)
    ]
    legend += [f"{symbol} {meaning}" for symbol, meaning in meanings.items() if symbol in used]
    if len(drawn) < len(sweep.series):
        legend.append(f"({len(drawn)} of {len(sweep.series)} series)")
    indent = " " * (margin + 2)
    return [
        metric_label(metric) + (" (log scale)" if log else ""),
        *(
            f"{labels[up] if up % 3 == 0 else '':>{margin}} |{''.join(grid[up])}".rstrip()
            for up in reversed(range(_HEIGHT))
        ),
        f"{'':>{margin}} +{'-' * columns}",
        indent + _tick_line(sweep, column, columns),
        indent
        + (sweep.axis.label + (", log scale" if sweep.axis.scale == "log" else "")).center(columns).rstrip(),
        *_packed(legend, indent, columns),
    ]


def _packed(entries: Sequence[str], indent: str, width: int) -> list[str]:
    lines: list[str] = []
    for entry in entries:
        if lines and len(lines[-1]) + 3 + len(entry) <= width:
            lines[-1] += f"   {entry}"
        else:
            lines.append(entry)
    return [indent + line for line in lines]
