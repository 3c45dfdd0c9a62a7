"""A pod's streamed responses, whose chunks slow down as more of them are open.

All of a pod's streams advance at one pace, so the chunks that any of them could have written are a virtual
time, as in processor sharing. A stream then costs one event, however many chunks it has.
"""

from __future__ import annotations

import math
from typing import Final, cast, final

from mypy_extensions import i64

from sim.engine.clock import Clock
from sim.engine.draws import Draws
from sim.engine.streams import Streams
from sim.engine.task import Task
from sim.path.core.job import Job
from sim.path.core.stages import POD_DOWN, POD_STREAMS
from sim.path.core.stream import Stream
from sim.path.cpu.job_heap import JobHeap
from sim.schema.function import StreamedResponse

_NEGLIGIBLE: Final = 1e-8


@final
class StreamSpec:
    """A function's `stream`, as plain numbers."""

    def __init__(self, settings: StreamedResponse, streams: Streams, name: str) -> None:
        self.chunks: Draws = streams.counts(name, settings.chunks, settings.sigma)
        self.per_chunk: float = settings.per_chunk
        self.per_active: float = settings.per_active


@final
class PodStream(Stream):
    """One response. It is never reused, because the proxies may ask about it after it has closed."""

    def __init__(self, pace: StreamPace, visit: Job, chunks: float) -> None:
        super().__init__(visit.clock, visit.stage_times)
        self.visit: Job | None = visit
        self.finish_tag = pace.virtual_time + chunks
        self._pace = pace
        self._opened_at = visit.clock.now
        self._start_tag = pace.virtual_time
        self._crowded_before = pace.crowded_seconds
        self._stalled_before = pace.stalled_seconds
        self._written_in_all = 0.0
        self._wrote_last_at = 0.0

    def is_open(self) -> bool:
        return self.visit is not None

    def chunks_written(self) -> float:
        if self.visit is None:
            return self._written_in_all
        self._pace.settle()
        return min(self._pace.virtual_time, self.finish_tag) - self._start_tag

    def chunk_time(self) -> float:
        return self._pace.chunk_time()

    def last_write(self) -> float:
        if self.visit is None:
            return self._wrote_last_at
        written = self.chunks_written()
        if written < 1.0:
            return self._opened_at
        return self._pace.began_at(written - float(math.floor(written)))

    def close(self) -> None:
        """Ends the stream, complete or not, and books what the visit lost to other streams and to stalls."""
        visit = self.visit
        if visit is None:
            return
        pace = self._pace
        self._written_in_all = self.chunks_written()
        self._wrote_last_at = self.last_write()
        self.visit = None
        visit.reassign(pace.crowded_seconds - self._crowded_before, POD_STREAMS)
        visit.reassign(pace.stalled_seconds - self._stalled_before, POD_DOWN)
        pace.remove_closed()


@final
class StreamPace(Task):
    """The open streams of one pod. Each one's visit is fired when its last chunk has been written."""

    def __init__(self, clock: Clock, spec: StreamSpec) -> None:
        super().__init__()
        self.open_streams: i64 = 0
        self.virtual_time = 0.0
        self.crowded_seconds = 0.0
        """The time that a stream would have lost to the others, had it been open all along."""
        self.stalled_seconds = 0.0
        self._clock = clock
        self._spec = spec
        self._streams = JobHeap()
        self._settled = clock.now
        self._slowness = 1.0
        self._stalled_from = 0.0
        self._stalled_until = 0.0

    def open(self, visit: Job) -> PodStream:
        self.settle()
        stream = PodStream(self, visit, self._spec.chunks.next())
        self._streams.push(stream)
        self.open_streams += 1
        self._set_timer()
        return stream

    def remove_closed(self) -> None:
        """A stream has closed. It stays in the heap until it comes to the top."""
        self.open_streams -= 1
        while self._streams.size() > 0 and not self._first().is_open():
            self._streams.pop()
        self._set_timer()

    def chunk_time(self) -> float:
        return (self._spec.per_chunk + self._spec.per_active * float(self.open_streams)) * self._slowness

    def began_at(self, part: float) -> float:
        """When a chunk began of which this part is done, taking the pace to have been the present one."""
        now = self._clock.now
        began = now - part * self.chunk_time()
        if began < self._stalled_until:
            return began - (min(now, self._stalled_until) - self._stalled_from)
        return began

    def slow(self, factor: float) -> None:
        self.settle()
        self._slowness *= factor
        self._set_timer()

    def stall(self, until: float) -> None:
        self.settle()
        if self._stalled_until < self._clock.now:
            self._stalled_from = self._clock.now
        self._stalled_until = max(self._stalled_until, until)
        self._set_timer()

    def settle(self) -> None:
        """Accounts for the time since the pace last changed."""
        now = self._clock.now
        stalled = max(0.0, min(now, self._stalled_until) - self._settled)
        chunks = (now - self._settled - stalled) / self.chunk_time()
        self._settled = now
        if self.open_streams > 0:
            others = float(self.open_streams - 1)
            self.virtual_time += chunks
            self.stalled_seconds += stalled
            self.crowded_seconds += chunks * others * self._spec.per_active * self._slowness

    def fire(self) -> None:
        if self._first_finish() > self._clock.now + _NEGLIGIBLE:
            self._set_timer()
            return
        stream = self._first()
        visit = stream.visit
        assert visit is not None
        stream.close()
        visit.fire()

    def _first(self) -> PodStream:
        return cast(PodStream, self._streams.first())

    def _first_finish(self) -> float:
        self.settle()
        left = max(0.0, self._streams.first_tag() - self.virtual_time)
        return max(self._clock.now, self._stalled_until) + left * self.chunk_time()

    def _set_timer(self) -> None:
        """The timer is never moved to a later time, so it may fire early."""
        if self.open_streams == 0:
            self._clock.cancel(self)
            return
        time = self._first_finish()
        if self.slot < 0 or time < self.due:
            self._clock.cancel(self)
            self.due = time
            self._clock.at(time, self)
