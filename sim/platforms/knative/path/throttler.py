"""One activator's admission for one revision (pkg/activator/net/throttler.go, pkg/queue/breaker.go)."""

import math
from typing import Final, cast, final

from mypy_extensions import i64

from sim.engine.task import WaitQueue
from sim.path.core.causes import Cause, is_dial_timeout
from sim.path.core.stages import ACTIVATOR_SLICE, COLD_START, ROLLOUT
from sim.path.proxy.replica import Replica
from sim.path.proxy.request import Request
from sim.path.proxy.route import Route, RouteState
from sim.platforms.knative.path.policies import Slice
from sim.platforms.knative.path.reporter import Reporter
from sim.platforms.knative.path.revision import Revision
from sim.platforms.knative.path.slicing import UNKNOWN, UNLIMITED, assign, capacity
from sim.platforms.knative.path.timeouts import cut_off

# The dial ladder of knative.dev/pkg/network/transports.go.
_DIALS: Final = 16
_FIRST_DIAL_TIMEOUT: Final = 0.05
_DIAL_FACTOR: Final = 1.4
_DIAL_JITTER: Final = 0.1
_SHORTEST_DIAL_SLEEP: Final = 0.03

WAITING: Final = 0
PROXYING: Final = 1


@final
class ThrottlerState(RouteState):
    """How far a request has come."""

    def __init__(self) -> None:
        self.step: i64 = WAITING
        self.place: i64 = 0
        self.dials: i64 = 0


def state_of(request: Request) -> ThrottlerState:
    return cast(ThrottlerState, request.route_state)


class Throttler(Route):
    """A breaker with a queue that has no bound. Go's semaphore lets a newcomer overtake; this one is FIFO."""

    def __init__(self, replica: Replica, revision: Revision) -> None:
        super().__init__(replica, revision.backend)
        self.revision = revision
        demand = revision.demand
        self._reporter = None if demand is None else Reporter(demand)
        self._stale = True
        self.capacity: i64 = 0
        self.running: i64 = 0
        self.queue = WaitQueue()
        self.most_dials: i64 = _DIALS
        self._slice = Slice(revision.concurrency, revision.activators.choices)
        self._index = UNKNOWN
        self._activators = 1
        self._find_own_index()
        revision.throttlers.append(self)

    def admit(self, request: Request) -> None:
        revision = self.revision
        if self._stale:
            self._refresh()
        if request.route_state is None:
            request.route_state = ThrottlerState()
        reporter = self._reporter
        if reporter is not None:
            reporter.arrive()
        revision.admitted += 1
        request.set_deadline(revision.timeouts)
        if self.running < self.capacity:
            self._take_slot(request)
            return
        state_of(request).step = WAITING
        revision.waiting += 1
        revision.activators.waiting += 1
        self.wait(request)

    def wait(self, request: Request) -> None:
        """The breaker is full."""
        revision = self.revision
        stage = revision.reason_to_wait()
        if stage == ACTIVATOR_SLICE:
            revision.waits_beside_free_slots[len(revision.pods), len(revision.in_path)] += 1
        request.cold = self.capacity == 0
        request.hold(stage, self.queue)

    def proceed(self, request: Request) -> None:
        """It has its slots, and `request.upstream` is its host."""
        self._send(request, _FIRST_DIAL_TIMEOUT)

    def dial_failed(self, request: Request, cause: Cause) -> None:
        state = state_of(request)
        state.dials += 1
        if is_dial_timeout(cause) and state.dials < self.most_dials:
            sleep = _SHORTEST_DIAL_SLEEP * (1.0 + self.revision.activators.jitter.next())
            request.pause(sleep, request.stage)
        else:
            request.fail(cause)

    def resume(self, request: Request) -> None:
        timeout = _FIRST_DIAL_TIMEOUT * math.pow(_DIAL_FACTOR, float(state_of(request).dials - 1))
        self._send(request, timeout * (1.0 + _DIAL_JITTER * self.revision.activators.jitter.next()))

    def response_started(self, request: Request) -> None:
        self.revision.stream_timeouts.take_over(request)

    def stream_timed_out(self, request: Request, is_idle: bool) -> None:
        cut_off(request, is_idle)

    def release(self, request: Request) -> None:
        reporter = self._reporter
        if reporter is not None:
            reporter.down()
        upstream = request.upstream
        if upstream is None:
            self._count_out_waiter()
            return
        self._slice.give_back(upstream, state_of(request).place)
        self.running -= 1
        self.revision.running -= 1
        self._let_through(False)

    def slots_held(self) -> int:
        in_pods = sum([upstream.in_flight for upstream in self._slice.upstreams])
        return int(self.running + self.queue.length) + in_pods

    def assign_pods(self) -> None:
        """The revision's pods or activators have changed."""
        self._find_own_index()
        self._stale = True
        if self.queue.length > 0:
            self._refresh()
            self._let_through(True)

    def rename_waits(self) -> None:
        """Books the rest of each wait to the present reason."""
        stage = self.revision.reason_to_wait()
        waiter = self.queue.first
        while waiter is not None:
            cast(Request, waiter).enter(stage)
            waiter = waiter.behind

    def shared_capacity(self, pods: int, activators: int) -> int:
        """Its part of pods that all activators use."""
        return capacity(pods, self.revision.concurrency, activators)

    def _find_own_index(self) -> None:
        """An activator that has left the path keeps the place that it last had."""
        in_path = self.revision.in_path
        if self.replica in in_path:
            self._index = in_path.index(self.replica)
            self._activators = len(in_path)

    def _refresh(self) -> None:
        self._stale = False
        revision = self.revision
        pods = revision.pods
        transport = self.replica.transport
        if revision.activators.cluster_ip:
            self._slice.replace([transport.to_service(self.backend)], [UNLIMITED])
            self.capacity = self.shared_capacity(len(pods), self._activators)
            return
        shared = revision.activators.shared_slices
        assigned = assign(len(pods), self._activators, self._index, revision.concurrency, shared)
        self._slice.replace(
            [transport.to_pod(pods[place]) for place, _ in assigned], [slots for _, slots in assigned]
        )
        if shared:
            self.capacity = self.shared_capacity(len(pods), self._activators)
        else:
            self.capacity = capacity(len(assigned), revision.concurrency)

    def _let_through(self, to_new_pods: bool) -> None:
        while self.running < self.capacity and self.queue.length > 0:
            request = cast(Request, self.queue.pop())
            if to_new_pods and request.stage in (COLD_START, ROLLOUT):
                request.cold = True
            self._count_out_waiter()
            self._take_slot(request)

    def _count_out_waiter(self) -> None:
        self.revision.waiting -= 1
        self.revision.activators.waiting -= 1

    def _take_slot(self, request: Request) -> None:
        self.running += 1
        self.revision.running += 1
        state = state_of(request)
        state.step = PROXYING
        state.dials = 0
        state.place = self._slice.take()
        request.upstream = self._slice.upstreams[state.place]
        self.proceed(request)

    def _send(self, request: Request, dial_timeout: float) -> None:
        upstream = request.upstream
        assert upstream is not None
        request.forward(upstream, dial_timeout)
