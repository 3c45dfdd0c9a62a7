"""Cost against latency, for every candidate of a plan."""

from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist

from sim.planning.answers import Option, Plan
from sim.report.style import COLOURS, GREY, Plot, add_legend, new_figure, plain_ticks, plot_style
from sim.report.text import metric_label, settings_label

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
    best = settings_label(answer.best.settings) if answer.best else ""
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
        (
            f"plan: {best}",
            placed([answer.best]),
            {**hollow, "color": COLOURS[2], "marker": "*", "markersize": 20},
        ),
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
        latencies = [latency for _, points, _ in series for _, latency in points]
        if latencies and min(latencies) > 0 and max(latencies) > _LOG_SCALE_PAST * min(latencies):
            axes.set_yscale("log")
        else:
            axes.set_ylim(bottom=0)
        axes.set_xlabel(
            "reserved, in cores (8 GiB as one)" if answer.cost_unit == "cores" else "cost an hour"
        )
        axes.set_ylabel(metric_label(answer.latency_metric))
        plain_ticks(axes.xaxis)
        plain_ticks(axes.yaxis)
        add_legend(figure, sorted(entries, key=lambda entry: entry[1].startswith("plan")))
    caption = "Latency with no stress. A set-up under the line can still fail another threshold, or a stress."
    return Plot("frontier", title, figure, caption)
