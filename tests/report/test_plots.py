from xml.etree import ElementTree

import numpy as np
import pytest
from report.made_up import measured, metrics, named, point, result, swept, timeline

from sim.report.format.text import plain
from sim.report.plots.curves import curve
from sim.report.plots.style import plot_style, render
from sim.report.plots.sweep_plots import result_plots
from sim.report.series.sweep import Sweep
from sim.schema.result import Estimate


def plots_of(made):
    return {plot.name: plot for plot in result_plots(Sweep(made))}


def texts(plot):
    return [
        element.text for element in ElementTree.fromstring(render(plot.figure, "svg")).findall(".//{*}text")
    ]


def test_measurements_take_their_series_colour_and_their_use_s_marker():
    reals = [
        measured({"load.rate": 300}, "fit", ok_p99_ms=7),
        measured({"load.rate": 400, "proxy.replicas": 2}, "check", p99_ms=6),
    ]
    made = swept({"load.rate": [500, 100], "proxy.replicas": [1, 2]}, measurements=reals)
    (axes,) = plots_of(made)["latency"].figure.axes
    one, fit, two, check = axes.lines[:4]
    assert one.get_xydata().tolist() == [[rate, metrics(rate)["p99_ms"].value] for rate in (100, 500)]
    assert (fit.get_xydata().tolist(), check.get_xydata().tolist()) == ([[300, 7]], [[400, 6]])
    assert fit.get_markeredgecolor() == one.get_color() != two.get_color() == check.get_markeredgecolor()
    assert fit.get_marker() != check.get_marker()
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("load.rate (requests/s)", "p99 latency (ms)")
    band = axes.collections[0].get_paths()[0].vertices[:, 1]
    assert band.max() == made.points[0].metrics["p99_ms"].high


def test_a_heat_map_has_each_point_in_its_cell():
    made = swept({"network.podRtt": ["1s", "5ms"], "load.rate": [2000, 100, 500]})
    cells = plots_of(made)["heatmap-goodput"].figure.axes[0].collections[0].get_array()
    assert cells.tolist() == [[100, 500, 1250], [100, 500, 1000]]


def test_three_keys_are_dealt_out_over_panels():
    sweep = Sweep(
        swept({"load.rate": list(range(100, 1100, 100)), "a.b": [1, 2, 3, 4], "c.d": list("vwxyz")})
    )
    with plot_style():
        panels = curve(sweep, "goodput", "goodput").figure.axes
    assert [(axes.get_title(), len(axes.lines)) for axes in panels] == [(f"a.b={n}", 5) for n in (1, 2, 3, 4)]


def test_a_day_long_timeline_is_small_and_keeps_its_spike():
    plot = plots_of(result([point({}, timeline=timeline(86_400))]))["timeline"]
    queue = next(axes for axes in plot.figure.axes if axes.get_ylabel() == "requests")
    assert queue.collections[0].get_paths()[0].vertices[:, 1].max() == 900
    assert len(render(plot.figure, "svg")) < 200_000
    assert "time (h)" in texts(plot)


def test_a_null_metric_leaves_a_gap_and_no_data_leaves_no_plot():
    nothing = {
        "metrics": {name: Estimate(value=None) for name in metrics(1)},
        "stages_ms": {},
        "timeline": {},
    }
    empty = [point({"load.rate": rate}, **nothing) for rate in (0, 1)]
    assert plots_of(result(empty)) == {}
    line = plots_of(result([*empty, point({"load.rate": 500})]))["latency"].figure.axes[0].lines[0]
    assert np.isnan(line.get_ydata()).tolist() == [True, True, False]


@pytest.mark.filterwarnings("error")
def test_names_stay_text():
    name = "$\\x{$<b>\x1b日"
    plots = plots_of(named(name))
    for plot in ("latency", "heatmap-latency", "errors", "timeline"):
        assert any(plain(name)[:6] in text for text in texts(plots[plot]))
    assert render(plots["latency"].figure, "png").startswith(b"\x89PNG")


def test_the_same_result_gives_the_same_bytes_in_either_order():
    first, second = (plots_of(swept({"load.rate": [100, 500]}))["latency"].figure for _ in range(2))
    svg, png = render(first, "svg"), render(first, "png")
    assert (render(second, "png"), render(second, "svg")) == (png, svg)


def test_phases_and_events_are_marked_unless_the_sweep_moves_them():
    settings = {"phases": [{"name": "calm", "duration": "5s"}], "events": [{"at": "9s", "kill": "proxy"}]}
    fixed = plots_of(result([point({})], settings=settings))["timeline"].figure.axes[0]
    assert [(text.get_text(), text.xy[0]) for text in fixed.texts] == [("calm", 0), ("kill proxy", 9)]
    moved = plots_of(swept({"events.0.at": ["3s", "9s"]}, settings=settings))["timeline"].figure.axes[0]
    assert [text.get_text() for text in moved.texts] == ["calm"]


def test_a_value_swept_twice_is_still_drawn():
    made = result([point({"load.rate": 500}), point({"load.rate": 500}, errors={"timeout": 3.0})])
    assert "timeout" in texts(plots_of(made)["errors"])


def test_what_was_observed_is_drawn_over_the_part_of_the_timeline_that_was_simulated():
    observed = {"time_s": [10.0, 20.0, 500.0], "rps": [490.0, 900.0, 1.0], "failures": [0.0, 0.0, 7.0]}
    made = result([point({}, timeline=timeline(60))], observed=observed)
    rates = plots_of(made)["timeline"].figure.axes[0]
    drawn = {
        line.get_label(): line.get_xydata().tolist() for line in rates.lines if "obs" in line.get_label()
    }
    assert drawn == {"observed": [[10, 490], [20, 900]]}
    assert rates.get_ylim()[1] > 900
