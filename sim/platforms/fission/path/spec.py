"""The settings, counters and errors that all of Fission's routes share."""

from collections.abc import Callable
from typing import Any, Final, final

from mypy_extensions import i64

from sim.engine.clock import Clock
from sim.engine.deadlines import Deadlines
from sim.engine.draws import Draws
from sim.engine.streams import Streams
from sim.path.core import stages
from sim.path.core.causes import Cause
from sim.schema.platforms.fission import FissionFunction, Router

_EXECUTOR_WAITS: Final = (
    stages.COLD_START,
    stages.WARM_POOL,
    stages.CONCURRENCY_CAP,
    stages.EXECUTOR,
    stages.KUBE_CLIENT,
    stages.CLUSTER_PODS,
    stages.CLUSTER_GPUS,
    stages.NODE_START,
    stages.UNTAP_LEAK,
)


@final
class Counts:
    """Totals over all routers and functions. `on_first(name)` is handed over when some first rise."""

    def __init__(self, clock: Clock, on_first: Callable[[Any], object]) -> None:
        self.hits: i64 = 0
        self.misses: i64 = 0
        self.all_busy: i64 = 0
        self.all_quarantined: i64 = 0
        self.strict: i64 = 0
        self.no_endpoints: i64 = 0
        self.quarantines: i64 = 0
        self.refusals: i64 = 0
        self.leaks: i64 = 0
        self.starved_dials: i64 = 0
        self.resolving: i64 = 0
        """Requests that wait for the executor now."""
        self._clock = clock
        self._on_first = on_first

    def add_quarantine(self) -> None:
        self.quarantines += 1
        self._report_first(self.quarantines, "quarantine")

    def add_refusal(self) -> None:
        self.refusals += 1
        self._report_first(self.refusals, "concurrency-cap")

    def add_leak(self) -> None:
        self.leaks += 1
        self._report_first(self.leaks, "untap-leak")

    def add_starved_dial(self) -> None:
        self.starved_dials += 1
        self._report_first(self.starved_dials, "dial-timeouts")

    def _report_first(self, count: i64, name: str) -> None:
        if count == 1:
            self._clock.hand_over(self._on_first, name)


@final
class Errors:
    """What a client gets, with the release's status codes."""

    def __init__(self, router: Router) -> None:
        self._status = str(router.error_status)
        self.at_cap = Cause(str(router.cap_status), "concurrency-cap", "concurrency-cap")
        self.at_cap_by_leak = Cause(str(router.cap_status), "untap-leak", "untap-leak")
        self.executor_down = Cause(self._status, "executor-down", "executor")
        self.pod_lost = Cause(self._status, "specialization-failed", "pod-down")
        self._timeouts = {
            stage: Cause(self._status, f"{stages.NAMES[stage]}-timeout", stages.NAMES[stage])
            for stage in _EXECUTOR_WAITS
        }

    def timeout_in(self, stage: int) -> Cause:
        """No pod came in time; the name tells what the request was waiting for."""
        return self._timeouts.get(stage, self._timeouts[stages.EXECUTOR])

    def unreachable(self, cause: Cause) -> Cause:
        """A transport error, with this router's status in place of Go's 502."""
        return _with_status(self._status, cause)

    def last_dial_timed_out(self, cause: Cause) -> Cause:
        return _with_status("504", cause)


def _with_status(status: str, cause: Cause) -> Cause:
    return Cause(status, cause.name.removeprefix(cause.kind).lstrip(), cause.limit)


@final
class RouterSpec:
    def __init__(self, router: Router, clock: Clock, streams: Streams, counts: Counts) -> None:
        ladder, index, rpc = router.round_trip, router.endpoint_slice_cache, router.rpc
        self.counts = counts
        self.errors = Errors(router)
        self.first_delay: float = ladder.timeout
        self.delay_factor = float(ladder.timeout_exponent)
        self.attempts: i64 = ladder.max_retries
        self.jitter: float = ladder.jitter
        self.uniform: Draws = streams.uniform("fission.roundTrip.jitter")
        self.timeouts_per_address: i64 = router.svc_address_max_retries
        self.refusal_drops_address: bool = router.refusal_drops_address
        self.address_ttl: float = router.svc_address_ttl
        self.address_waits = Deadlines(clock, router.svc_address_update_timeout)
        self.has_index: bool = index.mode == "on"
        self.endpoint_lb: bool = index.endpoint_lb
        self.quarantine_ttl: float = index.quarantine_ttl or float("inf")
        self.strikes: i64 = index.strikes
        self.rpc_time: Draws = streams.durations("fission.rpc.time", rpc.time)
        self.rpc_cost: Draws = streams.durations("fission.rpc.cpu", rpc.cpu)
        self.rpc_retries: i64 = rpc.retries
        self.rpc_backoff: float = rpc.backoff


@final
class FunctionSpec:
    """What a function and its copies share."""

    def __init__(self, function: FissionFunction, router: Router, clock: Clock) -> None:
        self.requests_per_pod: i64 = function.requests_per_pod
        self.concurrency: i64 = function.concurrency
        self.once_only: bool = function.once_only
        self.strict: bool = function.once_only or function.concurrency_enforcement is not None
        streaming = function.streaming
        self.streaming = streaming is not None
        self.stream_idle: float = streaming.idle_timeout if streaming else 0.0
        self.stream_duration: float = (streaming.max_duration_seconds if streaming else 0) or float("inf")
        self.attempt_deadlines = Deadlines(clock, function.function_timeout)
        self.lookup_deadlines = Deadlines(clock, router.rpc.timeout or function.function_timeout)
