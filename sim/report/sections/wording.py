"""Phrases that the pages of `capacity`, `plan` and `compare` share."""

import re
from collections.abc import Sequence

from sim.planning.results import Answer, Ceiling
from sim.report.format.text import counted
from sim.schema.metrics import BOTTLENECKS
from sim.schema.thresholds import Threshold

_MOST_REASONS = 2
_BREACH = re.compile(
    r"(?<![\w.])((?:p\d+_ms|mean_ms|error_ratio) *<=? *[\d.]+%?) fails, at ([\d,.]+(?: ms|%))"
)
"""What `describe_breach` says of the commonest thresholds."""
_SLOWEST = {"p50_ms": "half", "p90_ms": "10%", "p95_ms": "5%", "p99_ms": "1%", "p999_ms": "0.1%"}


def simulated(answer: Answer, *extent: str) -> list[str]:
    """The file's own description, what it takes to hold, and how much was run."""
    model = [f"model {answer.model.name}"] if answer.model else []
    runs = ", ".join([*extent, *model, counted(answer.replications, "replication"), f"seed {answer.seed}"])
    soaked = "" if answer.calibrated is None else ", in a long run too"  # 0.1.0 made no long runs
    asked = f"To hold means {', '.join(answer.thresholds)} and no growing queue{soaked}."
    description = " ".join(answer.description.split())
    return [*[sentence(description)] * bool(description), f"{asked} {sentence(runs)}"]


def plainly(reason: str) -> str:
    """A reason for someone who does not know the metrics' names, where it is about a common one."""

    def reworded(found: re.Match[str]) -> str:
        threshold, figure = Threshold.parse(found[1]), found[2]
        if threshold.metric == "error_ratio":
            return f"{figure} of requests fail (limit {100 * threshold.bound:g}%)"
        slowest = _SLOWEST.get(threshold.metric)
        what = f"the slowest {slowest} of requests take at least" if slowest else "the mean request takes"
        return f"{what} {figure} (limit {threshold.bound:,g} ms)"

    return _BREACH.sub(reworded, reason)


def because(reasons: Sequence[str]) -> str:
    more = len(reasons) - _MOST_REASONS
    rest = f"; {more} more check{'s fail' if more > 1 else ' fails'}" * (more > 0)
    return ", and ".join(map(plainly, reasons[:_MOST_REASONS])) + rest


def sentence(text: str) -> str:
    """With a full stop, and a capital unless it starts with a key."""
    text = text[:1].upper() + text[1:] if text.partition(" ")[0].rstrip(",:").isalpha() else text
    return text if text.endswith((".", "?", "!")) else f"{text}."


def limit_named(bottleneck: str) -> str:
    """`proxy-cpu (the proxy's cores; add cores or replicas)`."""
    return f"{bottleneck} ({BOTTLENECKS[bottleneck]})" if bottleneck in BOTTLENECKS else bottleneck


def ceiling_named(ceiling: Ceiling) -> str:
    return f"The ceiling is {ceiling.key}, which allows {counted(ceiling.pods, 'pod')}, and all were running."


def latency_bound(answer: Answer, metric: str | None = None) -> tuple[str, float | None]:
    """The first latency that a threshold bounds, or else p99; with `metric`, only that one."""
    for threshold in map(Threshold.parse, answer.thresholds):
        if threshold.metric.endswith("_ms") and threshold.is_ceiling and metric in (None, threshold.metric):
            return threshold.metric, threshold.bound
    return metric or "p99_ms", None
