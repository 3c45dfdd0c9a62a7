"""The HTTP/2 connections that a load's clients share. gRPC calls each a channel."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast, final

from mypy_extensions import i64

from sim.engine.task import Task, WaitQueue

if TYPE_CHECKING:
    from sim.path.clients.client import Client
    from sim.path.proxy.entry import Entry
    from sim.path.proxy.replica import Replica


@final
class Channel:
    """One connection. Where replicas are chosen for each connection, all of its streams reach one."""

    def __init__(self, number: i64) -> None:
        self.number = number
        self.entry: Entry | None = None
        self.replica: Replica | None = None
        self.streams: i64 = 0
        self.waiting = WaitQueue()


@final
class StreamSlot(Task):
    """One attempt's stream, or its place in the queue for one. The client itself waits in its timeouts."""

    def __init__(self, client: Client, channel: Channel) -> None:
        super().__init__()
        self.client = client
        self.channel = channel

    def release(self) -> None:
        channel = self.channel
        if self.queue is not None:
            self.dequeue()
        elif channel.waiting.length > 0:
            cast(StreamSlot, channel.waiting.pop()).client.stream_is_free()
        else:
            channel.streams -= 1


@final
class Channels:
    """A fixed number of connections, as in ghz, or with `count` 0 as many as are needed, as in Go."""

    def __init__(self, count: i64, max_streams: i64) -> None:
        self._count = count
        self._max_streams = max_streams
        self._channels: list[Channel] = []

    def open_stream(self, client: Client) -> StreamSlot:
        """If the connection is full the slot is queued, and the client gets `stream_is_free` in its turn."""
        channel = self._channel(client.number % self._count if self._count > 0 else self._first_with_room())
        slot = StreamSlot(client, channel)
        if channel.streams < self._max_streams:
            channel.streams += 1
        else:
            channel.waiting.push(slot)
        return slot

    def streams_held(self) -> int:
        return sum([int(channel.streams) for channel in self._channels])

    def _first_with_room(self) -> i64:
        number: i64 = 0
        while number < len(self._channels) and self._channels[number].streams >= self._max_streams:
            number += 1
        return number

    def _channel(self, number: i64) -> Channel:
        while number >= len(self._channels):
            self._channels.append(Channel(len(self._channels)))
        return self._channels[number]
