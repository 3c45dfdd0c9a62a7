"""A request's stay at a pod. It is apart from the request because the work goes on if the caller leaves."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast, final

from mypy_extensions import i64

from sim.path.core.causes import POD_QUEUE, SIDECAR_QUEUE
from sim.path.core.job import Job
from sim.path.core.server import DEAD, DRAINING, LISTENING
from sim.path.core.stages import (
    ELSEWHERE,
    NETWORK,
    POD_BACKLOG,
    POD_CONCURRENCY,
    POD_DOWN,
    POD_WORKERS,
    SERVICE,
)
from sim.path.pods.callee import Call
from sim.path.pods.memory import ContainerMemory
from sim.path.pods.servers.process import Process
from sim.path.pods.servers.socket import Socket
from sim.path.pods.streaming import PodStream
from sim.path.site import Site

if TYPE_CHECKING:
    from sim.path.core.caller import Caller
    from sim.path.core.causes import Cause
    from sim.path.pods.pod import Pod

_TRAVELLING: Final = 0
_QUEUED: Final = 1
_ON_SIDECAR_CPU: Final = 2
_UNACCEPTED: Final = 3
_COMPUTING: Final = 4
_IN_SERVICE: Final = 5
_WRITING: Final = 6
_OVER: Final = 7
_BATCHED: Final = 8
_CALLING: Final = 9
_STREAMING: Final = 10


@final
class Visit(Job):
    def __init__(self, site: Site, pod: Pod) -> None:
        super().__init__(site.clock, site.stage_times)
        self.site = site
        self.pod = pod
        self.request: Caller | None = None
        self.arrived = False
        self._step: i64 = _OVER
        self._bypassed = False
        self._has_breaker_slot = False
        self._socket: Socket | None = None
        """Its connection to the server: the caller's own, or one of the sidecar's."""
        self._process: Process | None = None
        """Set while it has one of that process's workers."""
        self._stream: PodStream | None = None
        self._body_kib = 0.0
        self._outbound_cost = 0.0
        self._reused = False
        self._last_used = 0.0
        self._stalls_seen = 0.0
        self._sidecar_memory: ContainerMemory | None = None
        self._memory: ContainerMemory | None = None
        """Each is set while the request takes up some of that container's memory."""
        self._leads_batch = False
        self._call: Call | None = None
        self._calls_made: i64 = 0
        self._call_failure: Cause | None = None

    def start(
        self, request: Caller, pod: Pod, socket: Socket, bypassed: bool, reused: bool, last_used: float
    ) -> None:
        self._socket = None if pod.spec.has_sidecar else socket
        self.request = request
        self.pod = pod
        self.counted = request.counted
        self._body_kib = request.body_kib
        self._bypassed = bypassed
        self._reused = reused
        self._last_used = last_used
        trip = self.site.pod_rtt.next()
        self.enter(NETWORK)
        if trip > 0.0:
            self._step = _TRAVELLING
            self.clock.after(trip, self)
        else:
            self._arrive()

    def fire(self) -> None:
        step = self._step
        if step == _TRAVELLING:
            self._arrive()
        elif self.pod.state >= DEAD:
            self._leave()
        elif step == _IN_SERVICE:
            self._finish_service()
        elif step in (_COMPUTING, _WRITING):
            self._leave_cpu()
        elif step == _CALLING:
            self._go_on_after_call()
        elif step == _STREAMING:
            self._respond()
        elif self.request is None and self.pod.spec.cancel_queued:
            self._leave()
        else:
            self._reach_server()

    def abandon(self) -> None:
        """The proxy has closed the connection. Work that has begun goes on, but a stream cannot."""
        self._close_stream()
        self.stop_counting()
        self.request = None
        self._free_sidecar_memory()
        if self._bypassed and self.arrived:
            self._bypassed = False
            self.pod.bypassed.down()  # queue-proxy stops counting it, though the application works on
        step = self._step
        if step == _TRAVELLING:
            self.clock.cancel(self)
            self._leave()
        elif step == _STREAMING:
            self._respond()
        elif step == _QUEUED and (self.pod.spec.cancel_queued or self.queue is self.pod.breaker_queue):
            self.leave_queue()
            self._leave()
        else:
            self._free_breaker_slot()

    def stop_counting(self) -> None:
        super().stop_counting()
        if self._call is not None:
            self._call.orphan()

    def is_awaited(self) -> bool:
        request = self.request
        return request is not None and request.is_awaited()

    def lead_batch(self) -> None:
        """Goes to the application on behalf of its whole batch."""
        self._leads_batch = True
        self._reach_server()

    def follow_batch(self) -> None:
        """Waits while another visit takes its batch through the application."""
        self.enter(SERVICE)
        self._take_memory()

    def end_with_batch(self, failure: Cause | None) -> None:
        if failure is None:
            self._respond()
        else:
            self._answer(failure)

    def call_ended(self, failure: Cause | None) -> None:
        """It goes on through the clock, as the call may have ended in the midst of a server's death."""
        self._call = None
        self._call_failure = failure
        self.clock.after(0.0, self)

    def leave_queue(self) -> None:
        """Leaves whatever it waits for, unless the CPU has it."""
        if self._step in (_COMPUTING, _WRITING) and self.queue is not None:
            self._step = _QUEUED
        if self._step in (_QUEUED, _UNACCEPTED, _BATCHED):
            self.dequeue()

    def lose(self) -> None:
        """The pod has died. A visit that is on a CPU leaves when that lets go of it."""
        self._close_stream()
        self._tell_of_loss()
        if self._call is not None:
            self._call.cancel()
        if self._step in (_QUEUED, _UNACCEPTED, _IN_SERVICE, _BATCHED, _CALLING, _STREAMING):
            self.clock.cancel(self)
            self._leave()

    def _arrive(self) -> None:
        pod = self.pod
        if not self._is_accepted():
            self._tell_of_loss()
            self._leave()
            return
        self.arrived = True
        pod.request_started(self.counted)
        pod.backend.arrivals += 1
        if self._bypassed:
            pod.bypassed.up()
        memory = pod.sidecar_memory
        if memory is not None:
            self._sidecar_memory = memory
            memory.hold()
        spec = pod.spec
        if spec.breaker_slots == 0:
            self._pass_sidecar()
        elif pod.breaker_taken < spec.breaker_slots:
            self._take_breaker_slot()
        elif pod.breaker_queue.length < spec.breaker_queue:
            self._queue(POD_CONCURRENCY)
            pod.breaker_queue.push(self)
        else:
            self._answer(SIDECAR_QUEUE)

    def _is_accepted(self) -> bool:
        """False if the pod's close of the connection crossed the request."""
        if self.pod.state == LISTENING:
            return not self.pod.has_closed(self._last_used)
        return self.pod.state == DRAINING and not self._reused

    def _queue(self, stage: i64) -> None:
        self._step = _QUEUED
        self.enter(stage)

    def _take_breaker_slot(self) -> None:
        self._has_breaker_slot = True
        self.pod.breaker_taken += 1
        self._pass_sidecar()

    def _pass_sidecar(self) -> None:
        cpu = self.pod.sidecar_cpu
        if cpu is not None:
            self._step = _ON_SIDECAR_CPU
            cpu.run(self, self.pod.spec.sidecar_cost.next() + self.pod.spec.sidecar_per_kib * self._body_kib)
        elif self._step == _QUEUED:
            # Through the clock, or a long queue of rejections would nest.
            self._step = _ON_SIDECAR_CPU
            self.clock.after(0.0, self)
        else:
            self._reach_server()

    def _reach_server(self) -> None:
        pod = self.pod
        batcher = pod.batcher
        if batcher is not None and not self._leads_batch:
            self._step = _BATCHED
            batcher.take(self)
            return
        socket = self._socket
        if socket is None:
            socket = self._socket = pod.sidecar_pool.take()
        process = socket.process
        if process is None:
            self._step = _UNACCEPTED
            self.enter(POD_BACKLOG)
            socket.hold(self)
        elif process.working < process.workers:
            self._take_worker(process)
        elif process.worker_queue.length < pod.spec.queue:
            self._queue(POD_WORKERS)
            process.worker_queue.push(self)
        else:
            self._answer(POD_QUEUE)

    def _take_worker(self, process: Process) -> None:
        spec = self.pod.spec
        self._process = process
        process.working += 1
        self._take_memory()
        cpu = self.pod.cpu
        if cpu is None:
            self._serve()
            return
        cost = spec.cpu_cost.next() + spec.cpu_per_kib * self._body_kib
        waits = spec.waits or self.site.service_time is not None
        self._outbound_cost = cost * (1.0 - spec.inbound_share) if waits else 0.0
        self._step = _COMPUTING
        process.compute(cpu, self, cost - self._outbound_cost, True)

    def _leave_cpu(self) -> None:
        process = self._process
        cpu = self.pod.cpu
        assert process is not None and cpu is not None
        if not process.has_finished(cpu, self):
            return
        if self._step == _COMPUTING:
            self._serve()
        else:
            self._respond()
        process.run_next(cpu)

    def _serve(self) -> None:
        pod = self.pod
        spec = pod.spec
        if self._calls_made < len(spec.callees):
            self._step = _CALLING
            self.enter(ELSEWHERE)
            self._call = spec.callees[self._calls_made].call(self)
            self._calls_made += 1
            return
        self._step = _IN_SERVICE
        self.enter(SERVICE)
        self._stalls_seen = pod.stalled_seconds
        if pod.stalled_until > self.since:
            self._stalls_seen -= pod.stalled_until - self.since
        own = self.site.service_time
        seconds = (spec.service_time.next() if own is None else own.next()) + spec.overhead.next()
        if self._leads_batch and pod.batcher is not None:
            seconds += pod.batcher.seconds_for_items()
        self.clock.after(seconds * pod.slowness, self)

    def _go_on_after_call(self) -> None:
        if self._call_failure is None:
            self._serve()
        else:
            self._answer(self._call_failure)

    def _finish_service(self) -> None:
        stalled = self.pod.stalled_seconds - self._stalls_seen
        if stalled > 0.0:
            self._stalls_seen = self.pod.stalled_seconds
            self.enter(POD_DOWN)
            self.clock.after(stalled, self)
            return
        process = self._process
        cpu = self.pod.cpu
        if process is not None and cpu is not None and self._outbound_cost > 0.0:
            self._step = _WRITING
            process.compute(cpu, self, self._outbound_cost, False)
        else:
            self._respond()

    def _close_stream(self) -> None:
        if self._step == _STREAMING and self._stream is not None:
            self._stream.close()

    def _respond(self) -> None:
        streams = self.pod.streams
        if streams is not None and self._step != _STREAMING and self.request is not None:
            self._step = _STREAMING
            self.enter(SERVICE)
            self._stream = streams.open(self)
            self.request.first_byte(self._stream)
            return
        self.pod.spec.served += 1
        if not self.is_awaited():
            self.site.wasted += 1
        self._answer(None)

    def _answer(self, failure: Cause | None) -> None:
        request = self.request
        self.request = None
        batcher = self.pod.batcher if self._leads_batch else None
        self._leave()
        if request is not None:
            request.answered(failure, False)
        if batcher is not None:
            batcher.finish(failure)

    def _tell_of_loss(self) -> None:
        request = self.request
        if request is not None:
            self.stop_counting()
            self.request = None
            request.upstream_lost(self.arrived)

    def _leave(self) -> None:
        pod = self.pod
        self.enter(ELSEWHERE)
        self._step = _OVER
        self._leads_batch = False
        self._calls_made = 0
        self._free_sidecar_memory()
        if self._memory is not None:
            self._memory.release()
            self._memory = None
        socket = self._socket
        self._socket = None
        if socket is not None and pod.spec.has_sidecar:
            pod.sidecar_pool.give_back(socket)
        process = self._process
        if process is not None:
            self._process = None
            process.working -= 1
            if process.worker_queue.length > 0:
                cast(Visit, process.worker_queue.pop())._take_worker(process)
        self._free_breaker_slot()
        if self.arrived:
            self.arrived = False
            if self._bypassed:
                pod.bypassed.down()
            pod.request_finished()
        self.site.spare_visits.push(self)

    def _take_memory(self) -> None:
        memory = self.pod.memory
        if memory is not None:
            self._memory = memory
            memory.hold()

    def _free_sidecar_memory(self) -> None:
        if self._sidecar_memory is not None:
            self._sidecar_memory.release()
            self._sidecar_memory = None

    def _free_breaker_slot(self) -> None:
        if self._has_breaker_slot:
            pod = self.pod
            self._has_breaker_slot = False
            pod.breaker_taken -= 1
            if pod.breaker_queue.length > 0:
                cast(Visit, pod.breaker_queue.pop())._take_breaker_slot()


def take_visit(site: Site, pod: Pod) -> Visit:
    if site.spare_visits.length > 0:
        return cast(Visit, site.spare_visits.pop())
    site.visits.append(Visit(site, pod))
    return cast(Visit, site.visits[-1])
