"""Clients that each wait for their answer before they send again."""

import math
from typing import final

from mypy_extensions import i64

from sim.engine.deadlines import Deadlines
from sim.engine.draws import Draws
from sim.engine.streams import Streams
from sim.engine.task import Task
from sim.path.clients.client import Client
from sim.path.clients.load_generator import LoadGenerator, Tenants
from sim.path.clients.tally import Traffic
from sim.path.core.causes import GRACEFUL_STOP
from sim.path.cpu.fifo import Cpu
from sim.path.site import Site
from sim.schema.load import Load


@final
class _CutOff(Task):
    """The end of the grace that a client removed by a ramp gets."""

    def __init__(self, client: Client) -> None:
        super().__init__()
        self._client = client

    def expire(self) -> None:
        if self._client.busy:
            self._client.give_up(GRACEFUL_STOP)


@final
class ClosedLoop(LoadGenerator):
    def __init__(
        self, site: Site, traffic: Traffic, load: Load, streams: Streams, tenants: Tenants, cpu: Cpu | None
    ) -> None:
        super().__init__(site, traffic, load, streams, tenants, cpu)
        self.active: i64 = 0
        self._think_time: Draws = streams.durations(f"load.{load.name}.thinkTime", load.think_time)
        self._tick_rate: float = load.rate_per_client or 0.0
        self._start: float = load.start
        self._sticky: bool = load.tenants.sticky
        self._grace = Deadlines(site.clock, self.grace)

    def set_clients(self, count: i64) -> None:
        while self.active < count:
            self._add()
        while self.active > count:
            self._remove()

    def client_is_free(self, client: Client) -> None:
        if client.number >= self.active:
            return
        pause = self._think_time.next()
        if pause > 0.0:
            client.rest_until(self.clock.now + pause)
        else:
            self.client_is_ready(client)

    def client_is_ready(self, client: Client) -> None:
        if self.unsent > 0 and (self._tick_rate == 0.0 or self._takes_tick(client)):
            self.launch(client, client.target if self._sticky else self.tenants.next())

    def _takes_tick(self, client: Client) -> bool:
        """Go's ticker: one missed tick is kept, and the others are lost."""
        tick_at = self._start + float(client.next_tick) / self._tick_rate
        if tick_at > self.clock.now:
            client.rest_until(tick_at)
            return False
        passed: i64 = math.floor((self.clock.now - self._start) * self._tick_rate)
        client.next_tick = max(client.next_tick, passed) + 1
        return True

    def _add(self) -> None:
        if self.active == len(self.clients):
            target = self.tenants.next() if self._sticky else self.tenants.targets[0]
            self.clients.append(Client(self, self.active, target))
        client = self.clients[self.active]
        self.active += 1
        if client.cut_off is not None:
            client.cut_off.dequeue()
        if not client.busy:
            client.rest_until(self.clock.now)

    def _remove(self) -> None:
        self.active -= 1
        client = self.clients[self.active]
        if client.busy:
            client.cut_off = _CutOff(client)
            self._grace.add(client.cut_off)
        else:
            self.clock.cancel(client)
