"""The plots of validation.md."""

from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from sim.report.plots.style import COLOURS, GREY, add_legend, new_figure, plain_ticks

SMALLEST_ERROR = 0.1
"""In percent. Smaller ones are drawn here, since a logarithmic axis has no zero."""
MARKERS = {"throughput": "o", "median latency": "s", "p99": "^"}


def errors(results):
    """The size of each predicted figure's error, in a row for each group."""
    figure = new_figure("Error of each predicted figure", 4.6)
    axes = figure.subplots()
    predicted = [(r.study.group, f) for r in results for f in r.figures if f.kind == "predicted"]
    groups = list(dict.fromkeys(group for group, _ in predicted))
    legend = []
    for index, (quantity, marker) in enumerate(MARKERS.items()):
        own = [(group, each) for group, each in predicted if each.quantity == quantity]
        sizes = [max(100 * abs(each.compared.error), SMALLEST_ERROR) for _, each in own]
        rows = [groups.index(group) + 0.22 * (index - 1) for group, _ in own]
        (marks,) = axes.plot(sizes, rows, marker, color=COLOURS[index], ms=5, alpha=0.6, mew=0)
        legend.append((marks, quantity))
    axes.set_yticks(range(len(groups)), groups)
    axes.invert_yaxis()
    axes.set(xscale="log", xlabel=f"size of the error (%), log scale from {SMALLEST_ERROR}")
    plain_ticks(axes.xaxis)
    add_legend(figure, legend)
    return figure


def _along(result, prefix, metric, key):
    """The figures of one curve, by their load."""
    found = {
        each.figure.measurement.set[key]: each
        for each in result.figures
        if each.figure.label.startswith(prefix)
        and each.figure.metric == metric
        and each.figure.baseline is None
    }
    return dict(sorted(found.items()))


def _draw(axes, curve, colour):
    axes.plot(list(curve), [each.compared.simulated for each in curve.values()], color=colour)
    bounded = {x: each.compared.interval for x, each in curve.items() if each.compared.interval}
    axes.fill_between(list(bounded), *zip(*bounded.values(), strict=True), color=colour, alpha=0.15, lw=0)
    for x, each in curve.items():
        axes.add_line(_mark(each.kind == "fit", colour, [x], [each.figure.recorded]))


def _mark(is_fitted, colour, x=(), y=()):
    face = colour if is_fitted else "none"
    return Line2D(
        x, y, ls="", marker="o" if is_fitted else "D", ms=6, mec=colour, mfc=face, mew=1.3, zorder=3
    )


def _finish(figure, axes, legend):
    axes.set_ylim(bottom=0)
    plain_ticks(axes.xaxis)
    plain_ticks(axes.yaxis)
    shared = [
        (_mark(False, "black"), "recorded, held back"),
        (Patch(color=GREY, alpha=0.25, lw=0), "90% interval"),
    ]
    add_legend(figure, [*legend, *shared])
    return figure


def closed_loop(result):
    figure = new_figure("One activator under hey, July 2019")
    axes = figure.subplots()
    curve = _along(result, "hey", "rps", "load.clients")
    _draw(axes, curve, COLOURS[0])
    (law,) = axes.plot(
        list(curve), [each.baseline for each in curve.values()], "--", color=COLOURS[1], lw=1.2
    )
    axes.set(xlabel="clients", ylabel="requests a second")
    legend = [(Line2D([], [], color=COLOURS[0]), "simulated"), (law, "USL baseline")]
    return _finish(figure, axes, [*legend, (_mark(True, "black"), "recorded, fitted to")])


def open_loop(result):
    figure = new_figure("Tail latency under vegeta, predicted from hey")
    axes = figure.subplots()
    legend = []
    for name, colour in zip(("p95", "p99"), COLOURS, strict=False):
        _draw(axes, _along(result, "vegeta", f"{name}_ms", "load.rate"), colour)
        legend.append((Line2D([], [], color=colour), f"simulated {name}"))
    axes.set(xlabel="requests a second", ylabel="latency (ms)", ylim=(0, 150))
    return _finish(figure, axes, legend)
