"""Cost against latency, for every candidate of a plan."""

from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from sim.planning.results import Option, Plan
from sim.report.format.text import metric_label, number, setting, settings_label, shorten
from sim.report.plots import hover
from sim.report.plots.style import COLOURS, GREY, Plot, add_legend, new_figure, plain_ticks, plot_style

_LOG_SCALE_PAST = 20
_MOST_LABELS = 14
_MOST_KEYS_IN_A_LABEL = 4
_HOLLOW: dict[str, Any] = {"linestyle": "none", "fillstyle": "none"}
_OFFSETS = [(x, y) for y in (0, 9, -9, 19, -19) for x in (12, -12)]
"""Where a label may go, in points from its mark, the best first."""


def frontier_plot(answer: Plan) -> Plot:
    marginal = [each for each in answer.options if each.holds_at_bound is False]
    groups: list[tuple[str, Sequence[Option | None], dict[str, Any]]] = [
        ("frontier", answer.frontier, {"color": GREY, "drawstyle": "steps-post", "linewidth": 1}),
        (
            "not finished",
            [each for each in answer.others if each.status == "dearer"],
            _HOLLOW | {"color": GREY, "marker": "o", "markersize": 4},
        ),
        (
            "fails",
            [each for each in answer.others if each.status != "dearer"],
            _HOLLOW | {"color": COLOURS[1], "marker": "x", "markersize": 5},
        ),
        ("marginal", marginal, {"linestyle": "none", "color": COLOURS[4], "marker": "^"}),
        (
            "holds",
            [each for each in answer.options if each not in marginal],
            {"linestyle": "none", "color": COLOURS[0], "marker": "o"},
        ),
        ("as written", [answer.current], _HOLLOW | {"color": "black", "marker": "s", "markersize": 11}),
        ("plan", [answer.best], _HOLLOW | {"color": COLOURS[2], "marker": "*", "markersize": 18}),
    ]
    title = f"Cost and latency: {answer.name}"
    with plot_style():
        figure = new_figure(title, 3.7)
        axes = figure.subplots()
        entries: list[tuple[Artist, str]] = []
        drawn: list[tuple[float, float]] = []
        for label, options, style in groups:
            if points := [place for each in options if each and (place := _place(answer, each))]:
                entries.append((axes.plot(*zip(*points, strict=True), **style)[0], label))
                drawn += points
        if (bound := answer.latency_bound) is not None:
            entries.append((axes.axhline(bound, color="black", ls=":", lw=1), f"limit, {bound:,g} ms"))
        _scale(axes, answer, drawn)
        add_legend(figure, entries)
        _label(axes, answer, drawn)
    caption = (
        "Latency with no stress. A set-up under the limit can still fail another threshold, or a stress."
    )
    return Plot("frontier", title, figure, caption)


def _place(answer: Plan, option: Option) -> tuple[float, float] | None:
    latency = option.metrics[answer.latency_metric].value if answer.latency_metric in option.metrics else None
    return None if option.cost is None or latency is None else (option.cost, latency)


def _scale(axes: Axes, answer: Plan, drawn: Sequence[tuple[float, float]]) -> None:
    when = " at the usual load" if answer.cost_basis == "the usual load" else ""
    unit = (
        "cores reserved" if answer.cost_unit == "cores" else f"{answer.currency or 'your currency'} an hour"
    )
    latency = f"{metric_label(answer.latency_metric).removesuffix(' ms')} latency (ms)"
    axes.margins(0.14)
    for index, (name, label) in enumerate((("x", f"cost{when} ({unit})"), ("y", latency))):
        values = [point[index] for point in drawn]
        if 0 < _LOG_SCALE_PAST * min(values, default=0) < max(values, default=0):
            axes.set(**{f"{name}scale": "log", f"{name}label": f"{label}, log scale"})
        else:
            axes.set(**{f"{name}label": label, f"{name}lim": (0, None)})
    plain_ticks(axes.xaxis)
    plain_ticks(axes.yaxis)


def _label_keys(answer: Plan) -> list[str]:
    """The keys in which the candidates differ, if they are few enough to write beside a point."""
    tried = [each.settings for each in (*answer.options, *answer.others)]
    keys = [key for key in tried[0] if any(each.get(key) != tried[0][key] for each in tried)] if tried else []
    return keys if len(keys) <= _MOST_KEYS_IN_A_LABEL else []


def _label(axes: Axes, answer: Plan, drawn: Sequence[tuple[float, float]]) -> None:
    """Every point tells its values on hover. Those that matter most get a label, where there is room."""
    keys = _label_keys(answer)
    if keys:
        names = " / ".join(key.rpartition(".")[2] if len(".".join(keys)) > 44 else key for key in keys)
        axes.set_title(shorten(f"labels: {names}", 70), loc="left", color=GREY)
    named = [("plan", answer.best), ("as written", answer.current), ("closest", answer.closest)]
    named += [("", each) for each in (*answer.frontier, *answer.options, *answer.others)]
    axes.figure.draw_without_rendering()  # type: ignore[union-attr]
    taken = [Bbox([point, point]).padded(7) for point in axes.transData.transform(drawn)] if drawn else []
    seen: list[object] = []
    for role, option in named:
        if not option or not (place := _place(answer, option)):
            continue
        if option.settings in seen and not role:
            continue
        seen.append(option.settings)
        settings = settings_label(option.settings).split(", ") if len(option.settings) <= 6 else []
        verdict = "not finished" if option.status == "dearer" else "holds" if option.holds else "fails"
        figures = f"cost {number(place[0])}, {metric_label(answer.latency_metric)} {number(place[1])}"
        verdict = "marginal" if option.holds and option.holds_at_bound is False else verdict
        hover.at_point(axes, *place, [f"{role}: {verdict}" if role else verdict, *settings, figures])
        values = " / ".join(shorten(setting(option.settings.get(key)), 12) for key in keys)
        if (text := ": ".join(filter(None, [role, values]))) and len(seen) <= _MOST_LABELS:
            _annotate(axes, text, place, taken, is_needed=bool(role))


def _annotate(axes: Axes, text: str, place: tuple[float, float], taken: list[Bbox], is_needed: bool) -> None:
    """Takes the first position that covers nothing. A label that is needed is drawn even if none is free."""
    note = axes.annotate(text, place, (0, 0), textcoords="offset points", size=8, va="center")
    note.set(fontweight="bold" if is_needed else "normal", in_layout=False)
    note.set_bbox({"facecolor": "white", "edgecolor": "none", "pad": 0.5, "alpha": 0.85})
    is_on_the_left = axes.transLimits.transform(axes.transScale.transform(place))[0] < 0.5
    last_resort = (12 if is_on_the_left else -12, 30)
    for attempt, (x, y) in enumerate([*_OFFSETS, last_resort]):
        note.set(position=(x, y), ha="left" if x > 0 else "right")
        box = note.get_window_extent()
        is_free = axes.bbox.count_contains(box.corners()) == 4 and not box.count_overlaps(taken)
        if is_free or (is_needed and attempt == len(_OFFSETS)):
            taken.append(box.padded(2))
            leader = {"arrowstyle": "-", "color": GREY, "lw": 0.5, "shrinkA": 1, "shrinkB": 3}
            axes.annotate("", place, (x, y), textcoords="offset points", arrowprops=leader, in_layout=False)
            return
    note.remove()
