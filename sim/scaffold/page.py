"""The text of a new experiment, with the comments that guide its reader."""

import textwrap
from collections.abc import Iterator

from sim.importers.documents import Object
from sim.importers.yaml_text import block, comment

_WIDTH = 108
_INTRODUCTIONS = {
    "manifests": "These are read at every run. A key that you write in this file overrides them.",
    "proxy": "The router or activator. What is not here comes from the manifests or the model.",
    "knative": "Defaults for every revision, as in Knative's ConfigMaps.",
    "fission": "The router and the executor, as in the Helm chart.",
    "function": "What answers the requests.",
    "load": "What the clients send.",
    "observed": "What happened. The timeline plot of `sim run -o DIR` draws it over the simulation.",
    "sweep": "`sim run` simulates each of these, and `sim plan` has to hold at all of them.",
    "tested": "How your load tests were run. What a pod can carry rests on this.",
    "measurements": "What was measured. `sim calibrate` fits to each `fit` one, and predicts a `check`.",
}
_NO_MEASUREMENTS = """
# To calibrate, name your load-test reports here, or run `sim init` with them or with --prometheus.
# measurements:
#   - {file: hey-c10.txt, set: {load.clients: 10}}
#   - {file: hey-c90.txt, set: {load.clients: 90}}
"""
_QUESTIONS = """
# Your SLO. With it `sim run` gives a verdict, `sim capacity` the rate at which it breaks,
# and `sim plan` the cheapest of the set-ups under `vary` that holds it.
# thresholds: ["p99_ms < 500", "error_ratio < 0.001"]
# plan:
#   vary:
#     proxy.replicas: [1, 2, 3, 4]
"""


def _paragraph(text: str, first: str = "", rest: str = "") -> Iterator[str]:
    lines = textwrap.wrap(text, _WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)
    return map(comment, lines)


def page(sections: Object, sources: list[str], notes: dict[str, list[str]]) -> str:
    """`notes` are lists by heading, written at the end."""
    opening = f"Written by `sim init` from {', '.join(sources)}." if sources else "A starter from `sim init`."
    lines = [
        *_paragraph(opening),
        comment("Check each value marked as assumed, then delete its mark. `sim schema` lists every key."),
    ]
    for key, value in sections.items():
        if key in _INTRODUCTIONS:
            lines += ["", comment(_INTRODUCTIONS[key])]
        lines += block({key: value})
    text = "\n".join(lines) + "\n" + ("" if "measurements" in sections else _NO_MEASUREMENTS) + _QUESTIONS
    for heading, items in notes.items():
        if items:
            listed = [line for item in items for line in _paragraph(item, "- ", "  ")]
            text += "\n".join(["", comment(heading), *listed, ""])
    return text
