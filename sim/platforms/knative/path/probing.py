"""The activator of July 2019 (pkg/activator/handler/handler.go and throttler.go at c1084b0efe)."""

from typing import Final, final

from sim.engine.deadlines import Deadlines
from sim.path.core.causes import UPSTREAM_TIMEOUT, Cause
from sim.path.core.server import LISTENING
from sim.path.core.stages import NETWORK, POD_DOWN
from sim.path.proxy.replica import Replica
from sim.path.proxy.request import Request
from sim.platforms.knative.path.revision import Revision
from sim.platforms.knative.path.slicing import capacity
from sim.platforms.knative.path.throttler import PROXYING, WAITING, Throttler, state_of

PATIENCE: Final = 120.0
"""How long a request may wait for the breaker, and then again for a good probe."""
_PROBE_RETRY: Final = 0.1
_DIALS: Final = 10
_MOST_RUNNING: Final = 1000
_MOST_PRESENT: Final = 11_000

_QUEUE_FULL: Final = Cause("503", "activator-queue")
_WAITED_TOO_LONG: Final = Cause("503", "activator-timeout")
_PROBE_FAILED: Final = Cause("500", "probe-failed", "pod-down")

_DIALLING: Final = 2
_PROBING: Final = 3
_READING: Final = 4
_BACKING_OFF: Final = 5


@final
class ProbingThrottler(Throttler):
    """Holds its breaker over a probe, on a new connection through the ClusterIP, and then the request."""

    def __init__(self, replica: Replica, revision: Revision, patience: Deadlines) -> None:
        super().__init__(replica, revision)
        self.most_dials = _DIALS
        self._patience = patience
        self._cached = False

    def wait(self, request: Request) -> None:
        if self.revision.concurrency > 0 and self.running + self.queue.length >= _MOST_PRESENT:
            request.fail(_QUEUE_FULL)
        else:
            request.set_deadline(self._patience)
            super().wait(request)

    def proceed(self, request: Request) -> None:
        if self._cached:
            self._proxy(request)
        else:
            request.set_deadline(self._patience)
            self._dial(request)

    def resume(self, request: Request) -> None:
        step = state_of(request).step
        if step == _DIALLING:
            self._probe(request)
        elif step == _PROBING:
            state_of(request).step = _READING
            request.compute(self.replica.cpu, self.revision.activators.probe_cost.next())
        elif step == _READING:
            self._cached = self.revision.activators.probe_cache
            self._proxy(request)
        elif step == _BACKING_OFF:
            self._dial(request)
        else:
            super().resume(request)

    def timed_out(self, request: Request) -> None:
        step = state_of(request).step
        if step == WAITING:
            request.fail(_WAITED_TOO_LONG)
        else:
            request.fail(UPSTREAM_TIMEOUT if step == PROXYING else _PROBE_FAILED)

    def assign_pods(self) -> None:
        if len(self.revision.pods) == 0:
            self._cached = False
        super().assign_pods()

    def shared_capacity(self, pods: int, activators: int) -> int:
        concurrency = int(self.revision.concurrency)
        return (
            _MOST_RUNNING if concurrency * pods > _MOST_RUNNING else capacity(pods, concurrency, activators)
        )

    def _dial(self, request: Request) -> None:
        transport = self.replica.transport
        transport.dials += 1
        state_of(request).step = _DIALLING
        request.compute(self.replica.cpu, transport.spec.dial_cost.next())

    def _probe(self, request: Request) -> None:
        spec = self.replica.transport.spec
        endpoints = self.backend.endpoints
        handshake = spec.dial_time.next()
        pod = endpoints[spec.kube_proxy.below(len(endpoints))] if len(endpoints) > 0 else None
        if pod is None or pod.state != LISTENING:
            state_of(request).step = _BACKING_OFF
            request.pause(handshake + _PROBE_RETRY, POD_DOWN)
            return
        state_of(request).step = _PROBING
        trip = handshake + request.site.pod_rtt.next() + self.revision.activators.probe_time.next()
        stalled = max(0.0, pod.stalled_until - request.clock.now)
        request.pause(stalled + trip, POD_DOWN if stalled > trip else NETWORK)

    def _proxy(self, request: Request) -> None:
        state_of(request).step = PROXYING
        request.set_deadline(self.revision.timeouts)  # only queue-proxy had a clock then
        super().proceed(request)
