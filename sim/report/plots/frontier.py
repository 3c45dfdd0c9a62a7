"""Cost against latency, for every candidate of a plan."""

from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist

from sim.planning.results import Option, Plan
from sim.report.format.text import metric_label
from sim.report.plots.style import COLOURS, GREY, Plot, add_legend, new_figure, plain_ticks, plot_style

_LOG_SCALE_PAST = 20


def frontier_plot(answer: Plan) -> Plot:
    def placed(options: Sequence[Option | None]) -> list[tuple[float, float]]:
        return [
            (option.cost, latency)
            for option in options
            if option and option.cost is not None and answer.latency_metric in option.metrics
            if (latency := option.metrics[answer.latency_metric].value) is not None
        ]

    unfinished = [option for option in answer.others if option.status == "dearer"]
    failing = [option for option in answer.others if option.status != "dearer"]
    hollow: dict[str, Any] = {"linestyle": "none", "fillstyle": "none"}
    series: list[tuple[str, list[tuple[float, float]], dict[str, Any]]] = [
        ("frontier", placed(answer.frontier), {"color": GREY, "drawstyle": "steps-post", "linewidth": 1}),
        ("not finished", placed(unfinished), {**hollow, "color": GREY, "marker": "o", "markersize": 4}),
        ("fails", placed(failing), {**hollow, "color": COLOURS[1], "marker": "x", "markersize": 5}),
        ("holds", placed(answer.options), {"linestyle": "none", "color": COLOURS[0], "marker": "o"}),
        (
            "as written",
            placed([answer.current]),
            {**hollow, "color": "black", "marker": "s", "markersize": 10},
        ),
        ("plan", placed([answer.best]), {**hollow, "color": COLOURS[2], "marker": "*", "markersize": 18}),
    ]
    title = f"Cost and latency: {answer.name}"
    with plot_style():
        figure = new_figure(title)
        axes = figure.subplots()
        entries: list[tuple[Artist, str]] = []
        for label, points, style in series:
            if points:
                entries.append((axes.plot(*zip(*points, strict=True), **style)[0], label))
        if answer.latency_bound is not None:
            entries.append((axes.axhline(answer.latency_bound, color="black", ls="--", lw=1), "threshold"))
        axes.margins(0.08)
        drawn = [point for _, points, _ in series for point in points]
        cost = "cost (cores reserved; 8 GiB count as one)" if answer.cost_unit == "cores" else "cost an hour"
        latency = f"{metric_label(answer.latency_metric).removesuffix(' ms')} latency (ms)"
        for index, (name, label) in enumerate((("x", cost), ("y", latency))):
            values = [point[index] for point in drawn]
            if 0 < _LOG_SCALE_PAST * min(values, default=0) < max(values, default=0):
                axes.set(**{f"{name}scale": "log", f"{name}label": f"{label}, log scale"})
            else:
                axes.set(**{f"{name}label": label, f"{name}lim": (0, None)})
        plain_ticks(axes.xaxis)
        plain_ticks(axes.yaxis)
        add_legend(figure, entries)
    caption = "Latency with no stress. A set-up under the line can still fail another threshold, or a stress."
    return Plot("frontier", title, figure, caption)
