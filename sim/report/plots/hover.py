"""The values that a page shows where the pointer rests on a plot. They are no part of the image."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox, BboxBase, Transform, TransformedBbox

Shape = Literal["point", "area"]

_TOGETHER = 1.5
"""Points closer than this percentage of the figure cannot be told apart with a pointer."""
_MOST_LINES = 14


@dataclass(frozen=True)
class Spot:
    """Its place is in percent of the figure, from the top left."""

    shape: Shape
    left: float
    top: float
    width: float
    height: float
    lines: Sequence[str]


class _Label(Artist):
    """Travels with the figure and draws nothing. Its boxes follow the axes as those are laid out."""

    def __init__(self, shape: Shape, boxes: Sequence[BboxBase], lines: Sequence[str]) -> None:
        super().__init__()
        self.shape, self.boxes, self.lines = shape, boxes, lines
        self.set_visible(False)


def _box(transform: Transform, x0: float, y0: float, x1: float, y1: float) -> BboxBase:
    return TransformedBbox(Bbox.from_extents(x0, y0, x1, y1), transform)


def at_point(axes: Axes, x: float, y: float, lines: Sequence[str]) -> None:
    axes.figure.add_artist(_Label("point", [_box(axes.transData, x, y, x, y)], lines))


def over_area(axes: Axes, x: tuple[float, float], y: tuple[float, float], lines: Sequence[str]) -> None:
    axes.figure.add_artist(_Label("area", [_box(axes.transData, x[0], y[0], x[1], y[1])], lines))


def down_panels(panels: Sequence[Axes], start: float, end: float, lines: Sequence[str]) -> None:
    """A stretch of the horizontal axis, through every panel."""
    boxes = [_box(axes.get_xaxis_transform(), start, 0, end, 1) for axes in (panels[0], panels[-1])]
    panels[0].figure.add_artist(_Label("area", boxes, lines))


def spots(figure: Figure) -> list[Spot]:
    """Of a figure that has been rendered. Points that lie on each other share one spot."""
    found: list[Spot] = []
    for label in (each for each in figure.artists if isinstance(each, _Label)):
        box = Bbox.union(label.boxes).transformed(figure.transFigure.inverted())
        place = np.round(100 * np.array([box.xmin, 1 - box.ymax, box.width, box.height]), 2)
        if not np.all((place >= 0) & (place <= 100)):
            continue
        left, top, width, height = place.tolist()
        near = (
            index
            for index, other in enumerate(found)
            if other.shape == label.shape == "point"
            and max(abs(other.left - left), abs(other.top - top)) < _TOGETHER
        )
        if (index := next(near, None)) is None:
            found.append(Spot(label.shape, left, top, width, height, label.lines))
        elif len(lines := [*found[index].lines, "", *label.lines]) <= _MOST_LINES:
            found[index] = replace(found[index], lines=lines)
    return found
