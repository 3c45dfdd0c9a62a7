"""Latency against the request rate: a capacity search's curve, and a calibration's load tests."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from sim.planning.results import Capacity
from sim.report.format.text import metric_label, number, percent, settings_label
from sim.report.plots import hover
from sim.report.plots.style import COLOURS, GREY, Plot, add_legend, new_figure, plain_ticks, plot_style
from sim.schema.result import Measured

_LATENCIES = ("p99_ms", "p95_ms", "p90_ms", "p50_ms", "mean_ms")
_LOG_SCALE_PAST = 30
_DOTS: dict[str, Any] = {"ls": "", "zorder": 3}
_MEASURED: dict[str, Any] = _DOTS | {"marker": "D", "ms": 6, "mec": "black", "mfc": "none", "mew": 1.2}

Mark = tuple[float, float, Sequence[str]]
"""A rate, a latency, and what to say of them."""


class _Chart:
    def __init__(self, title: str, metric: str) -> None:
        self.title, self.metric = title, metric
        self.figure = new_figure(title)
        self.axes: Axes = self.figure.subplots()
        self.legend: list[tuple[Artist, str]] = []
        self.heights: list[float] = []

    def mark(self, label: str, marks: Sequence[Mark], style: Mapping[str, Any]) -> None:
        if not marks:
            return
        rates, latencies, _ = zip(*marks, strict=True)
        self.legend.append((self.axes.plot(rates, latencies, **style)[0], label))
        self.heights += latencies
        for rate, latency, (name, *more) in marks:
            values = [f"{number(rate)} requests/s", f"{metric_label(self.metric)}: {number(latency)}"]
            hover.at_point(self.axes, rate, latency, [name, *values, *more])

    def upright(self, label: str, rate: float, colour: str, dash: str) -> None:
        self.legend.append((self.axes.axvline(rate, color=colour, lw=1.2, ls=dash), label))

    def finish(self, name: str, caption: str) -> Plot:
        low, high = min(self.heights), max(self.heights)
        is_log = 0 < _LOG_SCALE_PAST * low < high
        label = f"{metric_label(self.metric).removesuffix(' ms')} latency (ms){', log scale' * is_log}"
        limits = (low / 1.5, high * 1.6) if is_log else (0, 1.1 * high or 1)
        self.axes.set(yscale="log" if is_log else "linear", ylim=limits, ylabel=label, xlim=(0, None))
        self.axes.set_xlabel("requests a second")
        plain_ticks(self.axes.xaxis)
        plain_ticks(self.axes.yaxis)
        add_legend(self.figure, self.legend)
        return Plot(name, self.title, self.figure, caption)


def _marks(tests: Sequence[Measured], metric: str, kind: str) -> list[Mark]:
    """A tool that reports the latency of successes alone is drawn with that."""
    marks: list[Mark] = []
    for test in tests:
        rate = test.values.get("rps") or test.values.get("goodput") or test.settings.get("load.rate")
        latency = test.values.get(metric, test.values.get(f"ok_{metric}"))
        if isinstance(rate, int | float) and latency is not None:
            marks.append((rate, latency, [f"{kind}: {test.name or settings_label(test.settings)}"]))
    return marks


def capacity_curve(
    answer: Capacity, metric: str, bound: float | None, tests: Sequence[Measured], tested_on: str
) -> list[Plot]:
    """`tested_on` ends the label of the load tests, as in `, on 1 pod`."""
    tried = {each.rate: each for each in (*answer.curve, *answer.trials)}
    marks: dict[bool, list[Mark]] = {True: [], False: []}
    for rate, trial in sorted(tried.items()):
        if metric in trial.metrics and (latency := trial.metrics[metric].value) is not None:
            failed = trial.metrics["error_ratio"].value if "error_ratio" in trial.metrics else None
            told = ["holds" if trial.holds else "fails", f"errors: {percent(failed)}", *trial.breaches[:2]]
            marks[trial.holds].append((rate, latency, told))
    if not (line := sorted(mark[:2] for mark in (*marks[True], *marks[False]))):
        return []
    with plot_style():
        chart = _Chart("Latency against a steady request rate", metric)
        chart.axes.plot(*zip(*line, strict=True), color=GREY, lw=1)
        chart.mark("simulated, holds", marks[True], _DOTS | {"marker": "o", "ms": 5, "c": COLOURS[0]})
        chart.mark("simulated, fails", marks[False], _DOTS | {"marker": "x", "ms": 6, "c": COLOURS[1]})
        chart.mark(f"measured{tested_on}", measured := _marks(tests, metric, "measured"), _MEASURED)
        if bound:
            chart.legend.append(
                (chart.axes.axhline(bound, color=GREY, lw=1, ls=":"), f"limit, {bound:,g} ms")
            )
            chart.heights.append(bound)
        found = answer.capacity
        if found.value and answer.bounded:
            chart.upright(f"knee (capacity), {number(found.value)}", found.value, COLOURS[2], "-")
            low, high = found.predicted_low, found.predicted_high
            low, high = (found.low, found.high) if low is None or high is None else (low, high)
            if low is not None and high is not None:
                chart.axes.axvspan(low, high, color=COLOURS[2], alpha=0.15, lw=0)
        if answer.own_rate:
            chart.upright(f"your peak, {number(answer.own_rate)}", answer.own_rate, "black", "--")
        caption = "The band is the knee's 90% interval. " * bool(found.value and answer.bounded)
        caption += "A rate under the limit can still fail another threshold, or build up a queue."
        caption += " A load test on fewer pods reaches its knee sooner." * bool(measured)
        return [chart.finish("capacity-curve", caption)]


def load_tests_plot(
    measured: Sequence[Measured], simulated: Sequence[Measured], knee: float | None
) -> list[Plot]:
    """Each test as it was recorded and as it is simulated, by the latency that most of them have."""
    metric = max(_LATENCIES, key=lambda name: len(_marks(measured, name, "")))
    if not _marks(measured, metric, ""):
        return []
    with plot_style():
        chart = _Chart("The load tests, measured and simulated", metric)
        for pair in zip(measured, simulated, strict=True):
            if ends := [mark[:2] for mark in _marks(pair, metric, "")]:
                chart.axes.plot(*zip(*ends, strict=True), color=GREY, lw=0.8)
        chart.mark("measured", _marks(measured, metric, "measured"), _MEASURED)
        style = _DOTS | {"marker": "o", "ms": 5, "c": COLOURS[0]}
        chart.mark("simulated", _marks(simulated, metric, "simulated"), style)
        if knee:
            chart.upright(f"knee, about {number(knee)}", knee, COLOURS[2], "-")
        return [chart.finish("load-tests", "A line joins each test to its simulation.")]
