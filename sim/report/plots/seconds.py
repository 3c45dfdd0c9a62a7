"""What the plots over time share: their axis, and the values under the pointer."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from sim.report.format.text import number
from sim.report.plots import hover

Column = NDArray[np.float64]

_MOST_SPOTS = 100


def time_unit(end_s: float) -> tuple[int, str]:
    """The seconds in the unit of an axis that ends here, and its name."""
    return (3600, "h") if end_s > 3 * 3600 else (60, "min") if end_s > 1200 else (1, "s")


def _clock(seconds: int, per: int) -> str:
    """`95 s`, or `2:05:00` on an axis of minutes or hours."""
    return f"{seconds:,} s" if per == 1 else f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def show_values(panels: Sequence[Axes], per: int, lines: Mapping[str, tuple[Column, Column]]) -> None:
    """`lines` are times in seconds and values, by label. A spot of several seconds gives their highest."""
    first = math.floor(min(np.nanmin(times) for times, _ in lines.values()))
    last = math.ceil(max(np.nanmax(times) for times, _ in lines.values()))
    step = max(1, *(math.ceil(np.nan_to_num(np.diff(times[:2])).sum()) for times, _ in lines.values()))
    size = step * math.ceil((last - first + 1) / step / _MOST_SPOTS)
    for start in range(first, last + 1, size):
        end = min(start + size - 1, last)
        texts = [
            _clock(start, per) if size == step else f"highest from {_clock(start, per)} to {_clock(end, per)}"
        ]
        for label, (times, values) in lines.items():
            inside = values[(times >= start) & (times < start + size) & np.isfinite(values)]
            texts += [f"{label}: {number(float(inside.max()))}"] if inside.size else []
        hover.down_panels(panels, max(start - 0.5, 0) / per, min(end + 0.5, last) / per, texts)
