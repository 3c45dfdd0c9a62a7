"""The plots of validation.md."""

from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from sim.fitting.validate.validation import QUANTITIES
from sim.report.plots.style import COLOURS, GREY, add_legend, new_figure, plain_ticks

SMALLEST_ERROR = 0.1
"""In percent. Smaller ones are drawn here, since a logarithmic axis has no zero."""


def errors(results):
    """The size of each predicted figure's error."""
    figure = new_figure("Error of each predicted figure", 3.6)
    axes = figure.subplots()
    predicted = [(r.study.group, f) for r in results for f in r.figures if f.kind == "predicted"]
    legend = []
    for index, group in enumerate(dict.fromkeys(group for group, _ in predicted)):
        points = [
            (max(100 * abs(each.compared.error), SMALLEST_ERROR), list(QUANTITIES).index(each.quantity))
            for name, each in predicted
            if name == group and each.quantity in QUANTITIES
        ]
        sizes, rows = zip(*points, strict=True)
        rows = [row + 0.3 * index - 0.15 for row in rows]
        (marks,) = axes.plot(sizes, rows, "os"[index % 2], color=COLOURS[index], ms=5, alpha=0.6, mew=0)
        legend.append((marks, group))
    axes.set_yticks(range(len(QUANTITIES)), list(QUANTITIES))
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
    axes.set(xlabel="requests a second", ylabel="latency (ms)", ylim=(0, 400))
    return _finish(figure, axes, legend)
