"""Writes docs/validation.md and its plots from one run of `sim validate`."""

from collections import Counter
from pathlib import Path

import validation_plots as plots

from sim.files import write_atomically, write_together
from sim.fitting.validate.studies import find_studies
from sim.fitting.validate.validation import totals, validate
from sim.report.format.tables import Table, markdown_table
from sim.report.format.text import markdown
from sim.report.pages.calibration import values_table
from sim.report.pages.validation import baseline_table, figures_table, known_misses, totals_table
from sim.report.plots.style import plot_style, render
from sim.runner import Runner

DOCS = Path(__file__).resolve().parent
AIMS = {"throughput": 0.05, "median latency": 0.1, "p99": 0.15}

PAGE = """\
# Validation

<!-- Written by docs/make_validation.py. Change that or a study, then run `make docs`. -->

How far the simulator is from every recorded result that we have. Each study's figures were split into those
to fit and those to predict, and given tolerances, before any fit. `sim validate` prints the tables of this
page in about a minute of CPU time. Its seeds are fixed, so the number of cores changes nothing.

## Totals

Only `predicted` figures count here, known misses among them. The kind and GKE figures are single runs that
others published, with much of the set-up unrecorded. Our own recordings are of real Go and Knative code over
loopback, with everything known but the costs. They test the mechanisms, and say less about a real cluster.

{totals}

"Interval held" counts the recorded figures inside their 90% predicted interval. An interval covers the errors
that the fit saw, so it is too narrow where a cluster does something new past the fitted load or under another
tool. `other` is dials, errors and open-loop rates; its worst errors are on figures close to zero.

![The error of each predicted figure](img/validation-errors.svg)

{aims}

No Fission figure is `predicted`: what was published is enough to fit and to cross-check, but has no second
load to hold back. Nor is any median latency from a cluster.

## Reading a study

```sh
sim validate kplane
sim validate fission-rfc-0014 --json
```

| Class | Meaning |
|---|---|
| `fit` | the model was fitted to it, so agreement proves nothing |
| `predicted` | held back from the fit |
| `weak` | held back, but from a run that gave other figures to the fit or to the totals |
| `range` | only a range can be predicted, as for one random draw |
| `arithmetic` | follows from the settings and the fitted figures, so it checks the load model |
| `input` | restates a setting |
| `unexplained` | the record does not hold what caused it |

A figure outside its tolerance is a known miss if the study gives a likely cause, and its error is at most a
quarter larger than [the accepted one](../calibration/accepted-misses.json). Any other miss makes
`sim validate` exit with 1, and fails the tests.
Over all classes, {verdicts}.
The files in [calibration/studies](../calibration/studies) state what each study assumes.
[Calibration](calibration.md#scoring-your-own-model) shows how to score your own measurements.

{studies}
"""

EXTRAS = {
    "knative-gke-2019": """\
![Rate against clients](img/validation-hey.svg)

![Tail latency against rate](img/validation-vegeta.svg)

This study's predictions were not wholly blind. They were first scored on runs cut to 10 or 20 s, whose p99
one long pause could double. The runs now have their recorded 2 minutes, with the same split and tolerances.
The in-cluster fit is so loose that its intervals could hardly fail to hold.

The gain from 1,683 to 1,959 requests a second, credited at the time to `MaxIdleConnsPerHost`, does not follow
from Go's pool, and no term is fitted to it.
[knative-2019-idle-cap](../experiments/knative-2019-idle-cap.yaml) shows what it would take: stalls that
gather the clients into waves, a dial that costs milliseconds of CPU, and the probe cache, all at once.
The record shows none of the three.""",
}


def aims(results):
    def reached(total, aim):
        if total is None:
            return "no figure"
        return f"{total.median_error:.1%}: {'met' if total.median_error <= aim else 'not met'}"

    groups = totals(results)
    rows = [
        [name, f"{aim:.0%}", *(reached(parts.get(name), aim) for parts in groups.values())]
        for name, aim in AIMS.items()
    ]
    return markdown_table(Table("", ["median error in", "aim", *groups], rows, prose=list(groups)))


def folded(summary, *parts):
    return "\n\n".join([f"<details><summary>{summary}</summary>", *parts, "</details>"])


def fitted_values(result):
    """Each model's own, without those that it inherits."""
    for experiment in result.experiments:
        if experiment.fit:
            values = {key: experiment.calibration.values[key] for key in experiment.fit}
            yield f"[{experiment.model}](../models/{experiment.model}.yaml):"
            yield markdown_table(values_table(values))


def section(result):
    study = result.study
    judged = [each for each in result.figures if each.verdict != "fitted"]
    passed = sum(each.verdict == "pass" for each in judged)
    parts = [
        f"## {study.title}",
        f"`sim validate {study.name}`. Figures: {markdown(study.credit)}. "
        f"{passed} of the {len(judged)} that were not fitted pass.",
        EXTRAS.get(study.name),
    ]
    if misses := known_misses(result):
        parts += ["Known misses:", "\n".join(f"- {markdown(line)}." for line in misses)]
    if baseline := baseline_table(result):
        parts += [f"{baseline.title}.", markdown_table(baseline)]
    if values := list(fitted_values(result)):
        parts.append(folded("Fitted values", *values))
    parts.append(folded("Every figure", markdown_table(figures_table(result, with_limits=True))))
    return "\n\n".join(filter(None, parts))


def page(results):
    count = Counter(each.verdict for result in results for each in result.figures)
    return PAGE.format(
        totals=markdown_table(totals_table(results)),
        aims=aims(results),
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
