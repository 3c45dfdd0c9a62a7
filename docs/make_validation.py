"""Writes docs/validation.md and its plots from one run of `sim validate`."""

from collections import Counter
from pathlib import Path

import validation_plots as plots

from sim.files import write_atomically, write_together
from sim.fitting.validate.studies import find_studies
from sim.fitting.validate.validation import totals, validate
from sim.report.format.tables import Table, markdown_table
from sim.report.format.text import counted, markdown
from sim.report.plots.style import plot_style, render
from sim.runner import Runner

DOCS = Path(__file__).resolve().parent
QUANTITIES = ("throughput", "mean latency", "median latency", "p95", "p99")
MOST_NAMED = 4

PAGE = """\
# Validation

<!-- Written by docs/make_validation.py. Change that or a study, then run `make docs`. -->

How far the simulator is from recorded results that its fit did not see. `sim validate` prints every
figure in about a minute of CPU time, and `--json` adds its tolerance. `sim validate STUDY` prints one
study.

## Totals

The median error of the `predicted` figures, misses included, with their number in brackets:

{totals}

Throughput leaves out open loops that were simply served in full. The last two columns cover all of a
group's predicted figures: how many lie inside their 90% interval, and the median of that interval's
high end over its low one.

![The error of each predicted figure](img/validation-errors.svg)

## How figures are scored

| Class | Meaning |
|---|---|
| `fit` | the model was fitted to it, so agreement proves nothing |
| `predicted` | held back from the fit, with the whole of its run |
| `weak` | held back, but its run gave other figures to the fit or to the totals |
| `range` | only a range can be predicted, as for one random draw or a pod storm |
| `arithmetic` | follows from the settings and the fitted figures, so it checks the load model |
| `input` | restates a setting |
| `unexplained` | the record does not hold what caused it |

A run that is shared with the fit is detected, whatever the study says. A figure outside its tolerance
is a known miss if the study gives a likely cause, and its error is at most a quarter larger than [the
accepted one](../calibration/accepted-misses.json). Any other miss makes `sim validate` exit with 1, and
fails the tests. Over all classes, {verdicts}. The files in
[calibration/studies](../calibration/studies) state what each study fits and assumes.
[Calibration](calibration.md#scoring-your-own-model) shows how to score your own measurements.

{studies}
"""

NOTES = {
    "servers": """\
Each model is calibrated with no `fit` keys on 2, 16 and 64 clients, with the server's kind and its CPU
readings. It predicts three open loops and two loads of 256 clients. The rules of [the
servers](servers.md) and the priors of the search were developed on these recordings, so this is not a
blind test. The next study is.""",
    "blind-servers": """\
Recorded once the rules were fixed, and calibrated in the same way. Both loads of 256 clients show
behaviour that the simulator lacks, and its intervals do not cover that.""",
    "fission-rig": """\
Five of the 67 points are fitted, and give the model `fission-rig`. A point with a pod storm is scored
only on whether the storm happens: three of the four are predicted, and no false one. Two more points
stormed in one of their two runs, and are not scored; neither storms in the simulation. Three variants of
the stand-in pod's costs were compared on all the points.""",
    "fission-ci": """\
Calibrated with no `fit` keys and no CPU reading on 100 a second, 10 and 50 clients. The structure that
wins, two limits close together, joined the search because of this recording, so this is not a blind
test. The tail at 100 and 250 clients turns on which of the two is slower. With the fitted figures moved
by a few percent, six fits had a median p99 error of 15% to 53%.""",
    "knative-gke-2019": """\
![Rate against clients](img/validation-hey.svg)

![Tail latency against rate](img/validation-vegeta.svg)

Not blind: the plateau that suggests a gateway is among the checks, and three shapes of gateway were
compared on all the figures. [knative-2019-idle-cap](../experiments/knative-2019-idle-cap.yaml) shows
what it would take for `MaxIdleConnsPerHost` to give the gain from 1,683 to 1,959 a second that was
credited to it. No term is fitted to that.""",
    "go-proxy-protocols": """\
Three of 14 points are fitted. The others include open loops, loads past 250 streams and a killed
connection. Times to the first byte are within 4%. The backends only sleep.""",
    "go-proxy": "Its backends only sleep, so it tests the proxy and says little of a real application.",
}


def totals_table(results):
    def cell(total):
        return f"{total.median_error:.1%} ({total.figures})" if total else "-"

    rows = [
        [
            group,
            *(cell(parts.get(quantity)) for quantity in QUANTITIES),
            f"{parts['all'].held} of {parts['all'].intervals}",
            f"{parts['all'].median_width:.1f}",
        ]
        for group, parts in totals(results).items()
    ]
    return markdown_table(Table("", ["group", *QUANTITIES, "interval held", "high / low"], rows, 1))


def misses(result):
    """One line for each cause, with its worst figure."""
    causes = {}
    for each in result.figures:
        if each.verdict == "known miss":
            causes.setdefault(each.reason, []).append(each)
    for reason, figures in causes.items():
        labels = list(dict.fromkeys(each.figure.label for each in figures))
        named = "; ".join(labels[:MOST_NAMED]) + (" and others" if len(labels) > MOST_NAMED else "")
        worst = max((each.compared.error or 0 for each in figures), key=abs)
        size = f"{counted(len(figures), 'figure')}, up to {worst:+.0%}"
        yield f"- {markdown(named)} ({size}): {markdown(reason)}."


def section(result):
    study = result.study
    judged = [each for each in result.figures if each.verdict != "fitted"]
    passed = sum(each.verdict == "pass" for each in judged)
    parts = [
        f"## {study.title}",
        f"`sim validate {study.name}`. Figures: {markdown(study.credit)}. "
        f"{passed} of the {len(judged)} that are scored pass.",
        NOTES.get(study.name),
        "\n".join(misses(result)),
    ]
    return "\n\n".join(filter(None, parts))


def page(results):
    count = Counter(each.verdict for result in results for each in result.figures)
    return PAGE.format(
        totals=totals_table(results),
        verdicts=f"{count['pass']} figures pass, {count['known miss']} are known misses and "
        f"{count['miss'] or 'none'} are new",
        studies="\n\n".join(map(section, results)),
    )


def write(results):
    activator = next(result for result in results if result.study.name == "knative-gke-2019")
    with plot_style():
        figures = {
            "errors": plots.errors(results),
            "hey": plots.closed_loop(activator),
            "vegeta": plots.open_loop(activator),
        }
    write_together(DOCS / "img", {f"validation-{name}.svg": render(f, "svg") for name, f in figures.items()})
    write_atomically(DOCS / "validation.md", page(results))


if __name__ == "__main__":
    with Runner() as runner:
        write(validate(find_studies([]), runner))
