"""From an experiment to a result with intervals."""

from sim.runner.execution.runs import Progress, Run, Runner, Store
from sim.runner.experiments import result_of, run, run_on
from sim.runner.stats.intervals import estimate
from sim.runner.stats.summary import summarize

__all__ = [
    "Progress",
    "Run",
    "Runner",
    "Store",
    "estimate",
    "result_of",
    "run",
    "run_on",
    "summarize",
]
