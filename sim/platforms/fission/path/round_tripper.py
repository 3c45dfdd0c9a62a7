"""What every Fission route does: ask the executor, and climb the dial ladder (pkg/router/transport.go)."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast, final

from mypy_extensions import i64

from sim.path.core.causes import DIAL_STARVED, NO_PORTS, UPSTREAM_TIMEOUT, Cause, is_dial_timeout
from sim.path.core.stages import COLD_START, DIAL, EXECUTOR, POD_DOWN, PROXY_CPU, UNTAP_LEAK
from sim.path.pool.upstream import Upstream
from sim.path.proxy.backend import Backend
from sim.path.proxy.replica import Replica
from sim.path.proxy.request import Request
from sim.path.proxy.route import Route, RouteState
from sim.platforms.fission.path.executor import Call, Executor, Provider
from sim.platforms.fission.path.index import Endpoint, Index
from sim.platforms.fission.path.spec import FunctionSpec

if TYPE_CHECKING:
    from sim.platforms.fission.path.pool_cache import CachedPod

_STREAM_IDLE: Final = Cause("504", "idle")


@final
class RoundTripState(RouteState):
    def __init__(self) -> None:
        self.attempts: i64 = 0
        self.delay = 0.0
        """The next dial deadline, and the back-off if that dial fails."""
        self.timeouts: i64 = 0
        self.endpoint: Endpoint | None = None
        """Its slot in the router's index."""
        self.struck: Endpoint | None = None
        self.allotted: CachedPod | None = None
        """Its slot at the executor."""
        self.allotted_at = 0.0
        self.allotted_in_life: i64 = 0
        self.is_resolving = False
        self.call: Call | None = None
        self.wants_new_pod = False
        self.revised = False
        self.retries: i64 = 0
        self.was_refused = False


def state_of(request: Request) -> RoundTripState:
    return cast(RoundTripState, request.route_state)


class RoundTripper(Route):
    def __init__(
        self,
        replica: Replica,
        backend: Backend,
        function: FunctionSpec,
        executor: Executor,
        provider: Provider,
        slots_per_pod: i64,
    ) -> None:
        super().__init__(replica, backend)
        self.function = function
        self.executor = executor
        self.provider = provider
        self.spec = executor.router
        self.counts = executor.router.counts
        self.index = Index(executor.router, backend, replica.transport, slots_per_pod)

    # What differs between executor types

    def resolve(self, request: Request, state: RoundTripState) -> None:
        """Finds an address and calls `send`, or calls `ask_executor`."""
        raise NotImplementedError

    def call_answered(self, request: Request, allotted: CachedPod | None) -> None:
        raise NotImplementedError

    def settle(self, state: RoundTripState) -> None:
        """Gives back the slot that the request holds, if any."""
        raise NotImplementedError

    def forget_address(self) -> None:
        """The cached address, if there is one, has failed too often."""

    def waits_for_pod(self, request: Request, stage: i64) -> None:
        request.cold = True
        request.enter(stage)

    def lookup_failed(self, request: Request, cause: Cause) -> None:
        self.stop_resolving(state_of(request))
        request.fail(cause)

    # The ladder

    def admit(self, request: Request) -> None:
        if request.route_state is None:
            request.route_state = RoundTripState()
        state = state_of(request)
        state.attempts = 0
        state.delay = self.spec.first_delay
        state.timeouts = 0
        state.struck = None
        function = self.function
        if function.streaming:
            request.watch_stream(request.clock.now + function.stream_duration, function.stream_idle)
        self.resolve(request, state)

    def send(self, request: Request, state: RoundTripState, upstream: Upstream) -> None:
        state.attempts += 1
        if self.function.streaming:
            request.clear_deadline()
        else:
            request.set_deadline(self.function.attempt_deadlines)
        request.forward(upstream, state.delay)

    def send_admitted(self, request: Request, state: RoundTripState, endpoint: Endpoint) -> None:
        """The slot of an earlier attempt is given back only now, after the new one was chosen."""
        self.counts.hits += 1
        if state.attempts > 0:
            self.settle(state)
        state.endpoint = endpoint
        self.send(request, state, endpoint.upstream)

    def dial_failed(self, request: Request, cause: Cause) -> None:
        spec = self.spec
        state = state_of(request)
        timed_out = is_dial_timeout(cause)
        if cause is DIAL_STARVED:
            self.counts.add_starved_dial()
        if state.attempts >= spec.attempts:
            request.fail(
                spec.errors.last_dial_timed_out(cause) if timed_out else spec.errors.unreachable(cause)
            )
            return
        endpoint = state.endpoint
        if endpoint is not None:
            self.index.dial_failed(endpoint, timed_out, state.struck is endpoint)
            state.struck = endpoint
        if timed_out:
            state.timeouts += 1
        if state.timeouts >= spec.timeouts_per_address or (spec.refusal_drops_address and not timed_out):
            state.timeouts = 0
            self.forget_address()
        backoff = state.delay * (1.0 + spec.jitter * spec.uniform.next())
        state.delay *= spec.delay_factor
        request.clear_deadline()
        request.pause(backoff, _stage_of_backoff(cause, request.cold))

    def resume(self, request: Request) -> None:
        state = state_of(request)
        upstream = request.upstream
        if state.is_resolving:
            self._call(request, state)
        elif state.timeouts > 0 and upstream is not None:
            self.send(request, state, upstream)
        else:
            self.resolve(request, state)

    def connection_lost(self, request: Request, cause: Cause) -> None:
        request.fail(self.spec.errors.unreachable(cause))

    def timed_out(self, request: Request) -> None:
        if state_of(request).is_resolving:
            self.lookup_failed(request, self.spec.errors.timeout_in(request.stage))
        else:
            request.fail(UPSTREAM_TIMEOUT)

    def response_started(self, request: Request) -> None:
        """Without `spec.streaming` the slot goes back at the headers, so the pod counts as free."""
        if not self.function.streaming:
            self.settle(state_of(request))

    def stream_timed_out(self, request: Request, is_idle: bool) -> None:
        self.stop_resolving(state_of(request))
        request.fail(_STREAM_IDLE if is_idle else UPSTREAM_TIMEOUT)

    def release(self, request: Request) -> None:
        state = state_of(request)
        self.stop_resolving(state)
        self.settle(state)

    def endpoints_changed(self) -> None:
        self.index.stale = True

    def slots_held(self) -> int:
        return self.index.in_flight

    # Calls to the executor

    def start_resolving(self, state: RoundTripState) -> None:
        if not state.is_resolving:
            state.is_resolving = True
            self.counts.resolving += 1

    def stop_resolving(self, state: RoundTripState) -> None:
        if state.is_resolving:
            state.is_resolving = False
            self.counts.resolving -= 1
            call = state.call
            if call is not None:
                state.call = None
                call.abandon()

    def ask_executor(self, request: Request, state: RoundTripState, wants_new_pod: bool) -> None:
        """The router sets no deadline on EnsureCapacity."""
        self.start_resolving(state)
        state.wants_new_pod = wants_new_pod
        state.retries = 0
        state.was_refused = False
        if not wants_new_pod:
            request.set_deadline(self.function.lookup_deadlines)
        cost = self.spec.rpc_cost.next()
        if cost > 0.0:
            request.compute(self.replica.cpu, cost)
        else:
            self._call(request, state)

    def call_refused(self, request: Request, cause: Cause, stage: i64) -> None:
        """A retry repeats the call as it was, without another look at the index."""
        spec = self.spec
        state = state_of(request)
        if cause is spec.errors.at_cap:
            if not state.was_refused:
                state.was_refused = True
                self.counts.add_refusal()
            if stage == UNTAP_LEAK:
                cause = spec.errors.at_cap_by_leak
        if state.retries >= spec.rpc_retries:
            self.lookup_failed(request, cause)
        else:
            request.pause(spec.rpc_backoff * float(1 << state.retries), stage)
            state.retries += 1

    def _call(self, request: Request, state: RoundTripState) -> None:
        call = Call(self, request, state.wants_new_pod, state.revised)
        state.call = call
        request.hold(EXECUTOR)
        call.send()


def _stage_of_backoff(cause: Cause, is_cold: bool) -> i64:
    if cause is NO_PORTS:
        return DIAL
    if cause is DIAL_STARVED:
        return PROXY_CPU
    return COLD_START if is_cold else POD_DOWN
