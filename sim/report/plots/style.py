"""How every plot looks, and how it becomes a file. Importing this loads matplotlib, which is slow."""

import io
import math
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axis import Axis as PlotAxis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from sim.authorship import PLOT_SIGNATURE
from sim.report.format.text import shorten
from sim.report.plots.names import FORMATS

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
"""Okabe and Ito's palette for colour-blind readers, without its yellow, which is faint on white."""
DASHES = ("-", "--", "-.", ":")
GREY = "#767676"
SEQUENTIAL = "viridis"
WIDTH = 5.4
"""In inches: narrow enough for its text to be read on a phone."""

_RC: dict[Any, Any] = {
    "font.size": 10,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlesize": 9,
    "grid.color": "#E6E6E6",
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "lines.linewidth": 1.6,
    "hatch.linewidth": 0.6,
    "svg.fonttype": "none",
    "svg.hashsalt": "routersim",
}


@dataclass(frozen=True)
class Plot:
    """A matplotlib figure, with what a page needs in order to show it."""

    name: str
    """The name of the plot's file, without the suffix."""
    title: str
    figure: Figure
    caption: str = ""

    def _repr_svg_(self) -> str:
        return render(self.figure, "svg").decode()


@contextmanager
def plot_style() -> Iterator[None]:
    """The style to build figures in. It ignores the user's matplotlibrc, and never reads `$x$` as math."""
    with matplotlib.style.context("default"), matplotlib.rc_context(_RC), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        yield


def new_figure(title: str, height: float = 3.5) -> Figure:
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    heading = textwrap.fill(shorten(title, 104), 54)
    figure.suptitle(heading, x=0.015, ha="left", fontsize=10.5, fontweight="bold")
    return figure


def add_legend(figure: Figure, entries: Sequence[tuple[Artist, str]]) -> None:
    """Puts a legend under the plot, and makes the figure taller by as much."""
    if not entries:
        return
    labels = [textwrap.fill(shorten(label, 110), 58) for _, label in entries]
    columns = max(1, min(len(labels), 68 // (max(map(len, labels)) + 8)))
    lines = sum(label.count("\n") + 1 for label in labels)
    figure.set_figheight(figure.get_figheight() + 0.2 * -(-lines // columns))
    figure.legend([handle for handle, _ in entries], labels, loc="outside lower center", ncols=columns)


def _tick(value: float, _: int | None = None) -> str:
    return f"{value / 1e6:,.8g}M" if abs(value) >= 1e6 else f"{round(value, 10) + 0:,.8g}"


def plain_ticks(axis: PlotAxis, whole: bool = False) -> None:
    """Labels an axis 0.1, 20, 5,000 and never with powers of ten. Call it after the data is drawn."""
    if axis.get_scale() == "log":
        low, high = sorted(axis.get_view_interval())
        roomy = high < 20 * low or 3 * math.log10(high / low) <= min(8, axis.get_tick_space() - 1)
        subs = (1.0, 2.0, 5.0) if roomy else (1.0,)
        axis.set_major_locator(LogLocator(subs=subs, numticks=9))
        axis.set_minor_formatter(NullFormatter())
    else:
        axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=whole))
    axis.set_major_formatter(FuncFormatter(_tick))


def render(figure: Figure, suffix: str) -> bytes:
    """The figure as `svg` or `png`. The same figure and libraries give the same bytes."""
    metadata = {"Creator": PLOT_SIGNATURE, "Date": None} if suffix == "svg" else {"Software": PLOT_SIGNATURE}
    buffer = io.BytesIO()
    with plot_style():
        if engine := figure.get_layout_engine():
            # Laid out once, so that a format's bytes do not depend on which was saved before it.
            engine.execute(figure)
            figure.set_layout_engine(None)
        figure.savefig(buffer, format=suffix, dpi=160, metadata=metadata)
    return buffer.getvalue()


def plot_files(plots: Sequence[Plot]) -> dict[str, bytes]:
    """Each plot in each format, by file name."""
    return {f"{plot.name}.{suffix}": render(plot.figure, suffix) for plot in plots for suffix in FORMATS}
