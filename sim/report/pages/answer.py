"""Phrases that the pages of `capacity`, `plan` and `compare` share."""

from collections.abc import Sequence

from sim.planning.results import Answer
from sim.report.format.text import counted
from sim.report.pages.document import Section
from sim.schema.metrics import BOTTLENECKS


def provenance(answer: Answer) -> str:
    model = [f"model {answer.model.name}"] if answer.model else []
    return ", ".join([*model, counted(answer.replications, "replication"), f"seed {answer.seed}"])


def asked(answer: Answer) -> str:
    return f"To hold: {'; '.join(answer.thresholds)}; and no growing queue."


def limit_named(bottleneck: str) -> str:
    """`proxy-cpu (the proxy's cores; add cores or replicas)`."""
    return f"{bottleneck} ({BOTTLENECKS[bottleneck]})" if bottleneck in BOTTLENECKS else bottleneck


def remarks(notes: Sequence[str], warnings: Sequence[str]) -> Section:
    return Section("Notes", [*notes, *(f"Warning: {text}" for text in warnings)])
