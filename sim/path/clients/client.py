"""One client: its operations, each of calls, each of attempts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast, final

from mypy_extensions import i64

from sim.engine.task import Task
from sim.path.core.caller import Caller
from sim.path.core.causes import RATE_LIMITED, TIMEOUT, Cause
from sim.path.core.server import LISTENING
from sim.path.core.stages import CLIENT_BACKOFF, CLIENT_RATE_LIMIT, CLIENT_STREAMS, ELSEWHERE, PROXY_DOWN
from sim.path.proxy.request import Request
from sim.schema.limits import REQUESTS_IN_FLIGHT

if TYPE_CHECKING:
    from sim.path.clients.channels import Channels, StreamSlot
    from sim.path.clients.load_generator import LoadGenerator, Target
    from sim.path.core.stream import Stream
    from sim.path.proxy.entry import Entry
    from sim.path.proxy.replica import Replica

_QUICKEST_FAILURE: Final = 200e-6
"""Even a refusal takes time; without it a closed loop with no proxy would spin at one instant."""

_RESTING: Final = 0
_AWAITING_TOKEN: Final = 1
_BACKING_OFF: Final = 2
_FAILING: Final = 3


class CrowdedError(Exception):
    """More requests are in flight than the simulator will hold."""


@final
class Client(Caller):
    def __init__(self, generator: LoadGenerator, number: i64, target: Target) -> None:
        super().__init__(generator.site.clock, generator.site.stage_times)
        self.generator = generator
        self.number = number
        self.target = target
        self.busy = False
        self.next_tick: i64 = 1
        self.cut_off: Task | None = None
        self._tally = target.account.tally
        self._request: Request | None = None
        self._replica: Replica | None = None
        self._entry: Entry | None = None
        self._slot: StreamSlot | None = None
        self._first_byte_at = -1.0
        self.body_kib = generator.body_kib
        self._failure = TIMEOUT
        self._step: i64 = _RESTING
        self._began = 0.0
        self._calls_left: i64 = 0
        self._attempts: i64 = 0
        self._cold = False

    def rest_until(self, time: float) -> None:
        self._step = _RESTING
        self.clock.at(time, self)

    def begin(self, target: Target) -> None:
        generator = self.generator
        self.busy = True
        self.target = target
        self.counted = generator.counted
        self._tally = target.account.tally
        self._tally.sent += 1
        self._began = self.clock.now
        self._calls_left = generator.calls
        self._attempts = 0
        self._cold = False
        self._attempt()

    def fire(self) -> None:
        step = self._step
        if step == _RESTING:
            self.generator.client_is_ready(self)
            return
        self.enter(ELSEWHERE)
        if step == _AWAITING_TOKEN:
            self._send()
        elif step == _BACKING_OFF:
            self._attempt()
        else:
            self.answered(self._failure, False)

    def expire(self) -> None:
        self._hang_up()
        self.answered(TIMEOUT, False)

    def give_up(self, cause: Cause) -> None:
        """Ends the operation as a failure, with no retry."""
        self.dequeue()
        self._hang_up()
        self._end(cause)

    def orphan(self) -> None:
        """The operation goes on, but its time no longer counts towards any request's latency."""
        self.is_orphan = True
        self.stop_counting()
        if self._request is not None:
            self._request.orphan()

    def turned_away(self, cause: Cause, crossed_close: bool) -> None:
        """The replica no longer listens. A GET that crossed the close of an idle connection is sent again."""
        self._request = None
        self._replica = None
        if crossed_close and self.generator.replayable:
            self._send()
        else:
            self._fail_soon(cause, PROXY_DOWN)

    def stream_is_free(self) -> None:
        self._wait(0.0, _AWAITING_TOKEN, CLIENT_STREAMS)

    def first_byte(self, stream: Stream) -> None:
        self._first_byte_at = self.clock.now

    def answered(self, failure: Cause | None, cold: bool) -> None:
        self._request = None
        self._release_stream()
        self.dequeue()
        if cold:
            self._cold = True
        if failure is None:
            self._calls_left -= 1
            if self._calls_left == 0:
                self._end(None)
            else:
                self._attempts = 0
                self._attempt()
            return
        if not failure.answered:
            self._replica = None
        backoff = self.generator.retry_policy.backoff(failure, self._attempts)
        if backoff < 0.0:
            self._end(failure)
        else:
            self._tally.retries += 1
            self.generator.traffic.retries += 1
            self._wait(backoff, _BACKING_OFF, CLIENT_BACKOFF)

    def _attempt(self) -> None:
        generator = self.generator
        self._attempts += 1
        self._first_byte_at = -1.0
        deadline = generator.deadline
        timeouts = generator.timeouts
        if timeouts is not None:
            timeouts.add(self)
            deadline = min(deadline, self.due)
        bucket = self.target.bucket
        wait = 0.0 if bucket is None else bucket.reserve(self.clock.now, deadline)
        if wait == 0.0:
            self._send()
        elif wait > 0.0:
            self._wait(wait, _AWAITING_TOKEN, CLIENT_RATE_LIMIT)
        else:
            self._fail_soon(RATE_LIMITED, CLIENT_RATE_LIMIT)

    def _send(self) -> None:
        channels = self.generator.channels
        if channels is None:
            self._send_as(self.number)
        else:
            self._send_on_channel(channels)

    def _send_on_channel(self, channels: Channels) -> None:
        slot = self._slot
        if slot is None:
            slot = self._slot = channels.open_stream(self)
        if slot.queue is not None:
            self.enter(CLIENT_STREAMS)
            return
        channel = slot.channel
        replica = channel.replica
        self._replica = replica if replica is not None and replica.state == LISTENING else None
        self._entry = channel.entry
        self._send_as(channel.number)
        channel.replica, channel.entry = self._replica, self._entry

    def _release_stream(self) -> None:
        slot = self._slot
        if slot is not None:
            self._slot = None
            slot.release()

    def _send_as(self, connection_number: i64) -> None:
        backend = self.target.backend
        split = backend.split
        if split is not None:
            backend = split.pick()
        entry = self.generator.entry
        if entry is None:
            entry = backend.entry
        replica = self._replica
        connecting = (
            replica is None
            or not self.generator.keep_alive
            or (entry.pins and (replica.state != LISTENING or replica.sheds_connections))
        )
        if connecting or not entry.pins or entry is not self._entry:
            replica = entry.pick(connection_number)
            self._replica = replica
            self._entry = entry
        if replica is None:
            self._fail_soon(entry.refusal, PROXY_DOWN)
            return
        site = self.generator.site
        if site.spare_requests.length > 0:
            request = cast(Request, site.spare_requests.pop())
        else:
            if len(site.requests) + len(site.visits) >= 2 * REQUESTS_IN_FLIGHT:
                raise CrowdedError
            request = Request(site, replica, backend)
            site.requests.append(request)
        self._request = request
        generator = self.generator
        cost = 0.0 if generator.cpu is None else generator.cpu_cost.next() + generator.body_cost
        request.send(
            self, replica, backend, connecting, generator.replayable, generator.cpu, cost, generator.forwarder
        )

    def _wait(self, delay: float, step: i64, stage: i64) -> None:
        self._step = step
        self.enter(stage)
        self.clock.after(delay, self)

    def _fail_soon(self, cause: Cause, stage: i64) -> None:
        self._failure = cause
        self._wait(_QUICKEST_FAILURE, _FAILING, stage)

    def _hang_up(self) -> None:
        self.clock.cancel(self)
        self.enter(ELSEWHERE)
        self._replica = None
        self._release_stream()
        request = self._request
        if request is not None:
            self._request = None
            request.abandon()

    def _end(self, failure: Cause | None) -> None:
        now = self.clock.now
        latency = now - self._began
        tally = self._tally
        current = self.target.account.tally
        traffic = self.generator.traffic
        self.busy = False
        tally.last_ending = now
        current.endings += 1
        if failure is None:
            current.good_endings += 1
            tally.ok.add(latency)
            if self._cold:
                tally.cold.add(latency)
            if self._first_byte_at >= 0.0:
                tally.add_stream(self._first_byte_at - self._began, latency)
        else:
            traffic.failures += 1
            tally.add_failure(failure, latency, now)
        recent = traffic.recent
        if recent is not None:
            recent.add(latency)
        self.generator.operation_ended(self, failure)
