"""What the person who approves the spend reads."""

import html
import io
import re
from pathlib import Path

import matplotlib.image
import pytest
from matplotlib.colors import to_rgb
from report.answers import calibration, capacity, option, plan
from rich.console import Console

from sim.planning.results import Collapse, SettingChange
from sim.planning.trials.timelines import thinned
from sim.report.files.review import report_text
from sim.report.pages.page import page
from sim.report.plots.hover import spots
from sim.report.plots.style import COLOURS, render
from sim.report.render.terminal import print_document
from sim.report.sections.wording import plainly
from sim.schema.errors import InputError
from sim.schema.thresholds import describe_breach


def text_of(*results, form="terminal"):
    if form == "terminal":
        console = Console(file=io.StringIO(), width=400)
        print_document(page(results, with_plots=False), console)
        return " ".join(console.file.getvalue().split())
    text = report_text(results, form == "html").partition("<body>")[2 if form == "html" else 0]
    return " ".join(html.unescape(re.sub(r"<.*?>|\|", " ", text.replace("<wbr>", ""))).split())


@pytest.mark.parametrize("form", ["terminal", "markdown", "html"])
def test_a_plan_opens_with_the_decision(form):
    text = text_of(plan(), form=form)
    in_order = [
        "The set-up as written does not hold. It holds if you change minScale from 2 to 4.",
        "That costs 0.200 USD an hour at the usual load, 100% more than the 0.100 now.",
        "the slowest 1% of requests take at least 4,443 ms (limit 500 ms)",
        "The plan holds only if the time a pod takes to start is about 12s or less.",
        "Extrapolating: twice the load.",
        "autoscaling.knative.dev/minScale 2 4",
        "usual load, 400/s 0.100 0.200 100% more 2 to 4 peak, 2,000/s 0.500 0.500 the same 10",
        "you have not measured that",
        "To measure it, time one.",
        "fitted to load tests of 200 to 480 requests a second",
        "4,443, FAIL 60, pass",
        "kubectl patch ksvc checkout",
    ]
    places = [text.index(each) for each in in_order]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"monthly_change": -73}, "or 73 USD a month less."),
        ({"best": option(4, 60).model_copy(update={"holds_at_bound": False})}, "but was not shown to hold"),
        ({"currency": None}, "In the currency of your prices"),
        ({"cost_unit": "cores", "currency": None}, "That reserves 0.200 cores"),
        ({"calibrated": False}, "The model is not calibrated, so this rests on assumed costs."),
        ({"doubts": ["it misses its tests"]}, "Plan for spike Do not rely on this"),
        ({"current": option(4, 60), "changes": []}, "Change nothing."),
        ({"current": option(5, 45)}, "The set-up as written holds. For the cheapest safe one, change"),
        ({"best": None, "closest": option(3, 900), "changes": []}, "No set-up holds. The closest is"),
    ],
)
def test_the_verdict_follows_the_answer(changes, told):
    assert told in text_of(plan(**changes))


def test_a_capacity_tells_the_spike_from_the_steady_rate_and_counts_the_models_error():
    conclusion = page([capacity()], with_plots=False).conclusion
    assert conclusion.startswith("The set-up as written does not hold")
    assert "up to a peak of 1,000 a second, 50% below the file's 2,000" in conclusion
    assert "4,800 requests a second (90% interval 4,100 to 5,700)" in conclusion
    assert "at least 4,800 requests a second." in text_of(capacity(at_least=True))
    collapse = Collapse(hiccup="a pause", calm_capacity=6000)
    assert "6,000 a second, but above the capacity it does not recover" in text_of(
        capacity(collapse=collapse)
    )


@pytest.mark.parametrize(
    ("threshold", "value", "told"),
    [
        ("p50_ms<=20", 31.5, "the slowest half of requests take at least 31.5 ms (limit 20 ms)"),
        ("error_ratio < 0.001", 0.032, "3.2% of requests fail (limit 0.1%)"),
        ("ok_p99_ms < 5", 9, "ok_p99_ms < 5 fails, at 9 ms"),
        ("phase.a.p99_ms < 5", 9, "phase.a.p99_ms < 5 fails, at 9 ms"),
    ],
)
def test_only_a_breach_of_the_whole_run_is_put_in_everyday_words(threshold, value, told):
    assert plainly(describe_breach(threshold, value)) == told


def test_one_page_joins_three_results(sim):
    for name, result in (("plan", plan()), ("capacity", capacity()), ("fit", calibration())):
        Path(f"{name}.json").write_text(result.model_dump_json())
    assert sim("report", "plan.json", "fit.json", "capacity.json", "-o", "review.md")[0] == 0
    text = Path("review.md").read_text("utf-8")
    plots = ["plan-timeline", "capacity-curve", "load-tests", "frontier"]
    assert re.findall(r"review-plots/(.*)\.png", text) == plots
    assert text.count("**Warning:**") == 1
    curve = Path("review-plots/capacity-curve.svg").read_text("utf-8")
    assert all(
        label in curve for label in ("measured, on 1 pod", "knee (capacity), 4,800", "your peak, 2,000")
    )
    frontier = Path("review-plots/frontier.svg").read_text("utf-8")
    assert all(f">{label}<" in frontier for label in ("as written: 2", "3", "plan: 4", "5"))


def test_results_of_different_systems_are_not_joined_in_silence():
    other = calibration(residuals={"throughput": 0.3})
    assert "This calibration is not the model behind the plan." in text_of(other, plan())
    assert "set-ups that differ in proxy.replicas" in text_of(capacity(inputs=[]), plan())
    with pytest.raises(InputError, match="at most one"):
        page([plan(), plan()], with_plots=False)


def test_a_model_file_stands_for_its_calibration(sim):
    status, out, _ = sim("report", Path(__file__).parents[1] / "released/v1/model.yaml")
    assert (status, "## Fitted values" in out) == (0, True)
    assert "neither a result nor a calibrated model" in sim("report", "e.yaml", e={"model": "go-proxy"})[2]


def test_periods_that_differ_are_not_drawn_over_each_other():
    later = option(2, 4443)
    later.timeline["time_s"] = [86400 + second for second in later.timeline["time_s"]]
    assert list(plan(current=later).plots()) == ["plan-timeline", "plan-timeline-2", "frontier"]


def test_a_spot_lies_on_the_mark_that_it_describes():
    figure = capacity().plots()["capacity-curve"].figure
    image = matplotlib.image.imread(io.BytesIO(render(figure, "png")))
    [spot] = [each for each in spots(figure) if "3,000 requests/s" in each.lines]
    pixel = image[round(spot.top / 100 * image.shape[0]), round(spot.left / 100 * image.shape[1])]
    assert tuple(pixel[:3]) == pytest.approx(to_rgb(COLOURS[0]), abs=0.01)


def test_a_days_timeline_is_small_and_keeps_its_worst_second():
    day = {"time_s": list(range(1, 86401)), "sent": [1, 3] * 43200, "p99_ms": [20] * 86400}
    day["p99_ms"][50000] = 9000
    kept = thinned(day)
    assert (len(kept["sent"]), set(kept["sent"]), max(kept["p99_ms"])) == (600, {2}, 9000)
    plot = capacity(timeline=kept).plots()["capacity-timeline"]
    render(plot.figure, "svg")
    assert "A point spans 144 s" in plot.caption
    assert sum("p99 (ms): 9,000" in spot.lines for spot in spots(plot.figure)) == 1


def test_a_fleets_first_screen_stays_short_and_every_change_follows():
    changes = [SettingChange(key=f"function.f{n}.pods", before=1, after=2) for n in range(40)]
    opening, _, rest = text_of(plan(per_function=True, changes=changes)).partition("What was simulated")
    assert "change the 40 settings listed" in opening
    assert (opening.count(".pods"), rest.count(".pods")) == (6, 40)
