"""The load, and what one or two set-ups make of it, second by second."""

from collections.abc import Mapping

import numpy as np

from sim.planning.results import Timeline
from sim.report.plots.seconds import Column, show_values, time_unit
from sim.report.plots.style import COLOURS, GREY, Plot, add_legend, new_figure, plain_ticks, plot_style

_PANELS = {"sent": "requests/s", "p99_ms": "p99 (ms)", "failures": "failures/s", "ready_pods": "ready pods"}
_LOOKS = ((COLOURS[1], "--"), (COLOURS[0], "-"))
_LOG_SCALE_PAST = 30


def timeline_plots(
    name: str, title: str, sides: Mapping[str, Timeline], p99_bound: float | None
) -> list[Plot]:
    """One plot for the set-ups, which come by their labels; one each if they show different periods."""
    known = {
        label: {key: np.array(values, dtype=float) for key, values in timeline.items()}
        for label, timeline in sides.items()
        if timeline.get("time_s")
    }
    with plot_style():
        if len({float(columns["time_s"][0]) for columns in known.values()}) < 2:
            return [_plot(name, title, known, p99_bound)] if known else []
        return [
            _plot(name + suffix, f"The hardest period: {label}", {label: known[label]}, p99_bound)
            for suffix, label in zip(("", "-2"), known, strict=True)
        ]


def _plot(name: str, title: str, sides: Mapping[str, Mapping[str, Column]], bound: float | None) -> Plot:
    def values(key: str) -> Column:
        joined: Column = np.concatenate([columns.get(key, []) for columns in sides.values()])
        return joined[np.isfinite(joined)]

    keys = [key for key in _PANELS if key == "sent" or values(key).any()]
    per, unit = time_unit(values("time_s").max())
    figure = new_figure(title, 0.9 + 1.05 * len(keys))
    panels = list(figure.subplots(len(keys), sharex=True, squeeze=False)[:, 0])
    legend, lines = {}, {}
    for axes, key in zip(panels, keys, strict=True):
        for (label, columns), (colour, dash) in zip(sides.items(), _LOOKS[-len(sides) :], strict=True):
            if key in columns:
                times, style = columns["time_s"], "steps-mid" if key == "ready_pods" else "default"
                [legend[label]] = axes.plot(times / per, columns[key], c=colour, ls=dash, lw=1.3, ds=style)
                lines[f"{_PANELS[key]}, {label}" if len(sides) > 1 else _PANELS[key]] = times, columns[key]
        drawn = values(key)
        if key == "p99_ms" and bound:
            legend[f"limit, {bound:,g} ms"] = axes.axhline(bound, color=GREY, lw=1, ls=":")
            drawn = np.append(drawn, bound)
        if key == "p99_ms" and 0 < _LOG_SCALE_PAST * drawn.min() < drawn.max():
            axes.set(yscale="log", ylim=(drawn.min() / 1.5, drawn.max() * 1.5))
        else:
            axes.set_ylim(0, 1.12 * drawn.max(initial=0) or 1)
        plain_ticks(axes.yaxis, whole=key == "ready_pods")
        axes.set_ylabel(_PANELS[key], size=9)
    panels[-1].set_xlabel(f"time ({unit})")
    panels[-1].margins(x=0)
    plain_ticks(panels[-1].xaxis)
    figure.align_ylabels()
    add_legend(figure, [(line, label) for label, line in legend.items()])
    if lines:
        show_values(panels, per, lines)
    step = float(np.diff(values("time_s")[:2]).sum())
    caption = "One run, with any warm-up. p99 is the latency that 99% of each second's requests stay within."
    if step > 1:
        caption += f" A point spans {step:,.0f} s, and shows the worst second's p99 and means of the rest."
    return Plot(name, title, figure, caption + " The limit is on the run as a whole." * bool(bound))
