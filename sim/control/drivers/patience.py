"""How long a request that does not hang can go on, which is how long a load waits for its last ones."""

from sim.control.core.node_pools import SCAN_INTERVAL
from sim.control.platform import Platform
from sim.schema.calls import callees_first
from sim.schema.function import Function
from sim.schema.load import Load, Retries


class Patience:
    def __init__(self, platform: Platform) -> None:
        self._experiment = experiment = platform.world.experiment
        self._timeout = platform.longest_timeout()
        self._stalls = max((event.duration or 0.0 for event in experiment.events if event.stall), default=0.0)
        self._slowdown = max([1.0, *(event.factor or 1.0 for event in experiment.events)])
        self._attempts: dict[str, float] = {}
        """The longest that one attempt at each function takes."""
        for name in callees_first(experiment.callees()):
            revisions = platform.functions.revisions[name]
            self._attempts[name] = max(self._attempt(pods.settings) for pods in revisions)

    def slowest_request(self, load: Load) -> float:
        """The longest time with no other ending: timeouts, a start, the work and its calls, and retries."""
        attempt = max(self._attempts.values())
        attempt += load.service_time.longest * self._slowdown if load.service_time else 0.0
        attempt += 1 / self._experiment.rate_limits[load.rate_limit].qps if load.rate_limit else 0.0
        return load.calls * self._retried(attempt, load.timeout, load.retries)

    def _attempt(self, function: Function) -> float:
        node, batch = self._experiment.cluster.node_start_time, function.batch
        start = function.start_time.longest + (SCAN_INTERVAL + node.longest if node else 0.0)
        work = function.service_time.longest + function.cpu.per_request.longest
        work += batch.max_latency + batch.requests * batch.per_request if batch else 0.0
        calls = (
            self._retried(self._attempts[each.function], each.timeout, each.retries)
            for each in function.calls
        )
        return (start + work) * self._slowdown + self._stalls + sum(calls)

    def _retried(self, attempt: float, timeout: float | None, retries: Retries) -> float:
        backoff = retries.max_backoff if retries.attempts > 1 else 0.0
        return retries.attempts * (max(attempt, timeout or 0.0, self._timeout) + backoff)
