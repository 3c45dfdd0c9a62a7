"""Opening one upstream connection: CPU, a port, and the handshake."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from sim.path.core.causes import DIAL_REFUSED, DIAL_STARVED, DIAL_TIMEOUT, NO_PORTS, Cause
from sim.path.core.job import Job
from sim.path.core.server import LISTENING, VANISHED
from sim.path.core.stages import POD_BACKLOG, POD_DOWN

if TYPE_CHECKING:
    from sim.path.pods.pod import Pod
    from sim.path.pool.sender import Sender
    from sim.path.pool.upstream import Upstream

_SYN_RESENT_AFTER: Final = 1.0

_UNSTARTED: Final = -1
_CONNECTING: Final = 0
_HANDSHAKE: Final = 1
_IGNORED: Final = 2
_TIMING_OUT: Final = 3
_WAKING: Final = 4


@final
class Dial(Job):
    """Once started it is never dropped, even if its request is served elsewhere or leaves.

    Its goroutine connects at once, being the next to run, and then waits for the CPU to notice the outcome.
    The deadline is wall time and runs meanwhile, so a proxy short of CPU times out its dials to healthy pods.
    """

    def __init__(self, upstream: Upstream) -> None:
        super().__init__(upstream.clock, upstream.transport.site.stage_times)
        self.request: Sender | None = None
        self._upstream = upstream
        self._pod: Pod | None = None
        self._step: i64 = _UNSTARTED
        self._timeout = 0.0
        self._deadline = 0.0
        self._cost = 0.0
        self._failure: Cause | None = None

    def prepare(self, upstream: Upstream, request: Sender) -> None:
        self._upstream = upstream
        self._step = _UNSTARTED
        self._timeout = request.dial_timeout
        self.request = request
        request.dial = self

    def disown(self) -> None:
        """Its request waits no longer. A dial that is still waiting for a permit is dropped."""
        self.request = None
        if self._step == _UNSTARTED:
            self.dequeue()
            self._upstream.transport.spare_dials.append(self)

    def start(self) -> None:
        upstream = self._upstream
        self._deadline = self.clock.now + self._timeout
        self._cost = upstream.spec.dial_cost.next()
        ports = upstream.ports
        if ports is not None:
            self._cost += ports.search_cost(self.clock.now)
        self._step = _CONNECTING
        self.clock.after(0.0, self)

    def fire(self) -> None:
        if self._step == _CONNECTING:
            self._connect()
        elif self._step == _HANDSHAKE:
            self._answer()
        elif self._step == _IGNORED:
            self._send_syn()
        elif self._step == _TIMING_OUT:
            self._wake(DIAL_TIMEOUT)
        else:
            self._conclude()

    def _connect(self) -> None:
        upstream = self._upstream
        ports = upstream.ports
        if ports is not None and not ports.take(self.clock.now):
            self._wake(NO_PORTS)
            return
        self._pod = upstream.pod
        endpoints = upstream.backend.endpoints
        if upstream.pod is None and len(endpoints) > 0:
            self._pod = endpoints[upstream.spec.kube_proxy.below(len(endpoints))]
        self._send_syn()

    def _send_syn(self) -> None:
        self._go_on_after(self._upstream.spec.dial_time.next(), _HANDSHAKE)

    def _answer(self) -> None:
        pod = self._pod
        if pod is not None and (pod.state == VANISHED or (pod.state == LISTENING and pod.backlog_is_full())):
            request = self.request
            if request is not None:
                request.enter(POD_DOWN if pod.state == VANISHED else POD_BACKLOG)
            self._go_on_after(_SYN_RESENT_AFTER, _IGNORED)
        elif pod is None or pod.state != LISTENING:
            self._wake(DIAL_REFUSED)
        else:
            self._wake(None)

    def _wake(self, failure: Cause | None) -> None:
        self._failure = failure
        self._step = _WAKING
        if self._cost > 0.0:
            self._upstream.transport.cpu.run(self, self._cost)
        else:
            self._conclude()

    def _conclude(self) -> None:
        pod = self._pod
        if self._failure is not None:
            self._fail(self._failure)
        elif pod is None or self.clock.now > self._deadline:
            self._fail(DIAL_STARVED)
        else:
            upstream = self._upstream
            upstream.connected(pod, self._finish())

    def _go_on_after(self, delay: float, step: i64) -> None:
        if self.clock.now + delay > self._deadline:
            self._step = _TIMING_OUT
            self.clock.at(self._deadline, self)
        else:
            self._step = step
            self.clock.after(delay, self)

    def _fail(self, cause: Cause) -> None:
        upstream = self._upstream
        ports = upstream.ports
        if ports is not None and cause is not NO_PORTS:
            ports.give_back(self.clock.now, cause is DIAL_STARVED)
        upstream.dial_failed(self._finish(), cause)

    def _finish(self) -> Sender | None:
        request = self.request
        if request is not None:
            request.dial = None
            self.request = None
        self._pod = None
        self._upstream.transport.spare_dials.append(self)
        return request
