"""The setting that lets a system recover from a hiccup at the rate that it carries when calm."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from sim.loader import apply, setting
from sim.planning.capacity.bottlenecks import relief
from sim.platforms import plugin_for
from sim.platforms.base import Changes
from sim.runner.verdict.judge import Judge
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment

_LONGER_TIMEOUT = 10


def _remedies(experiment: Experiment) -> Iterator[Changes]:
    """Each breaks one loop by which an overload feeds itself. Those that cost nothing come first."""
    own, pool = plugin_for(experiment.platform).remedies_for_collapse(), relief(experiment, "dial")
    yield from (*own, pool, *(each | pool for each in own))
    if any(load.retries.attempts > 1 for load in experiment.loads):
        yield {"load.retries.attempts": 1}
    if not all(function.cancel_queued for function in experiment.functions):
        yield {"function.cancelQueued": True}
    if timeouts := [load.timeout for load in experiment.loads if load.timeout]:
        yield {"load.timeout": f"{_LONGER_TIMEOUT * max(timeouts):g}s"}
    cpu = experiment.proxy.cpu
    yield {"proxy.cpu.cores": 2 * cpu.cores} | ({"proxy.cpu.limit": 2 * cpu.limit} if cpu.limit else {})


def remedy_for_collapse(
    judge: Judge, experiment: Experiment, at_the_rate: Callable[[Experiment], Experiment]
) -> Changes | None:
    """The first with which it recovers. `at_the_rate` puts the calm rate on a changed experiment."""
    for remedy in _remedies(experiment):
        with suppress(InputError):
            changes = {key: value for key, value in remedy.items() if setting(experiment, key) != value}
            if changes and judge.recovers(at_the_rate(apply(experiment, changes))):
                return changes
    return None
