"""Arrivals that do not wait for answers."""

import math
from typing import final

from mypy_extensions import i64

from sim.engine.draws import Draws
from sim.engine.streams import Streams
from sim.path.clients.client import Client, CrowdedError
from sim.path.clients.load_generator import LoadGenerator, Tenants
from sim.path.clients.tally import Traffic
from sim.path.cpu.fifo import Cpu
from sim.path.site import Site
from sim.schema.limits import REQUESTS_IN_FLIGHT
from sim.schema.load import Load


@final
class OpenLoop(LoadGenerator):
    """An arrival is due each time the integral of the rate has grown by one gap: 1, or exponential."""

    def __init__(
        self, site: Site, traffic: Traffic, load: Load, streams: Streams, tenants: Tenants, cpu: Cpu | None
    ) -> None:
        super().__init__(site, traffic, load, streams, tenants, cpu)
        even = load.arrivals == "even" or load.burst is not None
        self._gaps: Draws = Draws(1.0) if even else streams.exponential(f"load.{load.name}.arrivals", 1.0)
        self._max_clients: i64 = load.max_clients or 1 << 62
        self._free: list[Client] = []
        self._arrivals: i64 = 0
        self._since = 0.0
        self._rate = 0.0
        self._slope = 0.0
        self._due_at_integral: float = 0.0 if even else self._gaps.next()
        self._burst_left: i64 = 0

    def set_rate(self, rate: float, slope: float) -> None:
        """From now on the rate is `rate`, changing by `slope` each second."""
        elapsed = self.clock.now - self._since
        integral = (self._rate + self._slope * elapsed / 2) * elapsed
        self._due_at_integral = max(0.0, self._due_at_integral - integral)
        self._since = self.clock.now
        self._rate = rate
        self._slope = slope
        self.clock.cancel(self)
        self._schedule()

    def burst(self, count: i64) -> None:
        self._burst_left = count
        self.clock.after(0.0, self)

    def fire(self) -> None:
        if self._burst_left > 0:
            while self._burst_left > 0 and self.unsent > 0:
                self._burst_left -= 1
                self._arrive()
        elif self.unsent > 0:
            self._due_at_integral += self._gaps.next()
            self._schedule()
            self._arrive()

    def client_is_free(self, client: Client) -> None:
        self._free.append(client)

    def _schedule(self) -> None:
        due = self._due_at_integral
        if self._slope == 0.0:
            if self._rate > 0.0:
                self.clock.at(self._since + due / self._rate, self)
            return
        final_rate_squared = self._rate * self._rate + 2 * self._slope * due
        if final_rate_squared >= 0.0:
            delay = 2 * due / (self._rate + math.sqrt(final_rate_squared)) if due > 0.0 else 0.0
            self.clock.at(max(self.clock.now, self._since + delay), self)

    def _arrive(self) -> None:
        target = self.tenants.next()
        if self.in_flight >= self._max_clients:
            target.account.tally.dropped += 1
            return
        if len(self._free) > 0:
            client = self._free.pop()
        else:
            if self.traffic.in_flight.level >= REQUESTS_IN_FLIGHT:
                raise CrowdedError
            client = Client(self, 0, target)
            self.clients.append(client)
        client.number = self._arrivals
        self._arrivals += 1
        self.launch(client, target)
