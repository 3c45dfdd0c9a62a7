"""The bundled studies, their models and their page."""

from pathlib import Path

import pytest

from calibration.releases import borrowed_costs, value_in_model, with_value
from sim.fitting.calibration import fit
from sim.fitting.validate.studies import find_studies
from sim.fitting.validate.validation import former_misses, new_misses, totals, validate
from sim.loader import bundled_files, load, warnings_of
from sim.report.format.text import markdown
from sim.runner.stats.fitted import as_number

FILES = [file for study in find_studies([]) for file in study.files]
COST = "proxy.cpu.perRequest"
PAGE = Path(__file__).parents[2] / "docs/validation.md"
NO_WORSE_THAN = {
    "real servers": {"throughput": 0.06, "median latency": 0.1, "p95": 0.25, "p99": 0.32},
    "Fission's router": {"throughput": 0.16, "mean latency": 0.02, "p99": 0.32},
    "Fission on kind": {"throughput": 0.06, "median latency": 0.1, "p95": 0.36, "p99": 0.32},
    "Knative on GKE": {"throughput": 0.09, "p95": 0.1, "p99": 0.32},
    "sleeping backends": {"throughput": 0.02, "median latency": 0.03, "p99": 0.03, "proxy CPU": 0.05},
    "h2c and streams": {"throughput": 0.02, "median latency": 0.03, "p99": 0.03},
}
"""The median errors are held near those that are published."""


def test_no_recorded_figure_is_a_new_miss(runner):
    results = validate(find_studies([]), runner)
    assert [
        (each.figure.label, each.figure.metric, each.compared.error) for each in new_misses(results)
    ] == []
    assert [each.name for each in former_misses(results)] == [], "take these out of `misses`"
    known = [each for result in results for each in result.figures if each.verdict == "known miss"]
    assert [each.name for each in known if each.missed_at is None] == [], "run `make misses`"
    found = totals(results)
    for group, limits in NO_WORSE_THAN.items():
        assert [name for name, limit in limits.items() if found[group][name].median_error > limit] == []
    for group in ("real servers", "sleeping backends"):
        assert found[group]["all"].held >= 0.8 * found[group]["all"].intervals > 0


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_a_study_runs_on_its_own_fit_and_its_misses_are_published(file):
    (experiment,) = find_studies([str(file)])[0].experiments()
    assert [warning for warning in warnings_of(experiment) if "overrides" in warning] == []
    for key in experiment.fit:
        assert experiment.calibration.values[key].source == f"fitted to {file.stem}"
    reasons = {reason for each in experiment.measurements for reason in each.score.misses.values()}
    assert [each for each in reasons if markdown(each) not in PAGE.read_text("utf-8")] == [], (
        "run `make docs`"
    )


def test_a_bundled_model_is_what_its_study_gives(runner):
    (file,) = find_studies(["go-proxy-plain"])[0].files
    again = fit(load(file), runner, advise=False).values["proxy.cpu.perRequest"].value
    written = value_in_model("go-proxy-plain", "proxy.cpu.perRequest")
    assert as_number(again, "duration") == pytest.approx(as_number(written, "duration"), rel=0.02)


def test_each_release_has_the_costs_of_the_model_that_it_names():
    for path, key, model in borrowed_costs():
        assert value_in_model(path.stem, key) == value_in_model(model, key), "run `make models`"
    fitted = [value_in_model(model, key) for _, key, model in borrowed_costs() if key == COST]
    releases = bundled_files("models").keys() - {file.stem for file in FILES}
    assert [name for name in releases if value_in_model(name, COST) not in fitted] == []


def test_passing_a_cost_on_keeps_the_files_comments():
    text = "proxy:  # why\n  cpu: {cores: 2, perRequest: 1ms}  # and why\n"
    assert with_value(text, "proxy.cpu.perRequest", "250us") == text.replace("1ms", "250us")
