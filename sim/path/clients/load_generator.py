"""What open and closed loops share: the settings of a load, its choice of tenant, and its end."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from sim.engine.bucket import TokenBucket
from sim.engine.deadlines import Deadlines
from sim.engine.draws import Draws
from sim.engine.streams import Streams
from sim.engine.task import Task
from sim.path.clients.channels import Channels
from sim.path.clients.client import Client
from sim.path.clients.retry import RetryPolicy
from sim.path.clients.tally import TallyHolder, Traffic
from sim.path.core.causes import GRACEFUL_STOP, Cause
from sim.path.cpu.fifo import Cpu
from sim.path.proxy.backend import Backend
from sim.path.proxy.entry import Entry
from sim.path.proxy.forwarder import Forwarder
from sim.path.site import Site
from sim.schema.load import Load

_LONGEST_GRACE: Final = 1e9


@final
class Target:
    """One tenant, as one load calls it."""

    def __init__(self, backend: Backend, account: TallyHolder, bucket: TokenBucket | None) -> None:
        self.backend = backend
        self.account = account
        self.bucket = bucket


@final
class Tenants:
    """Chooses each request's target: in turn, or by `choices`, a stream of their indexes."""

    def __init__(self, targets: list[Target], choices: Draws | None) -> None:
        self.targets = vec[Target](targets)
        self._choices = choices
        self._turn: i64 = -1

    def next(self) -> Target:
        choices = self._choices
        if choices is not None:
            return self.targets[int(choices.next())]
        self._turn += 1
        if self._turn == len(self.targets):
            self._turn = 0
        return self.targets[self._turn]


class LoadGenerator(Task):
    def __init__(
        self, site: Site, traffic: Traffic, load: Load, streams: Streams, tenants: Tenants, cpu: Cpu | None
    ) -> None:
        super().__init__()
        name = f"load.{load.name}"
        self.site = site
        self.clock = site.clock
        self.traffic = traffic
        self.tenants = tenants
        self.cpu = cpu
        self.cpu_cost: Draws = streams.durations(f"{name}.cpu", load.cpu.per_request)
        self.timeouts: Deadlines | None = Deadlines(site.clock, load.timeout) if load.timeout else None
        self.retry_policy = RetryPolicy(load.retries, streams.uniform(f"{name}.retries"))
        self.entry: Entry | None = None
        """Where all its requests go, if that is not up to their function."""
        self.forwarder: Forwarder | None = None
        self.channels: Channels | None = None
        """The connections that its clients share, if it speaks HTTP/2."""
        self.body_kib: float = load.body_size / 1024
        self.body_cost: float = load.cpu.per_kib * self.body_kib
        self.calls: i64 = load.calls
        self.keep_alive: bool = load.keep_alive or load.protocol == "h2c"
        self.replayable: bool = load.method == "GET"
        self.grace: float = _LONGEST_GRACE if load.graceful_stop is None else load.graceful_stop
        self.deadline: float = load.start + (load.length or float("inf")) + self.grace
        self.counted = False
        """Whether what it sends now counts towards the result."""
        self.clients: list[Client] = []
        self.in_flight: i64 = 0
        self.unsent: i64 = load.requests or 1 << 62
        self.on_spent: Callable[[Any], object] | None = None
        """Handed over when it has nothing more to send."""
        self.on_done: Callable[[Any], object] | None = None
        """Handed over when, after that, nothing is in flight."""

    def client_is_ready(self, client: Client) -> None:
        """Its `rest_until` is over."""
        raise NotImplementedError

    def client_is_free(self, client: Client) -> None:
        """Its operation has ended."""
        raise NotImplementedError

    def launch(self, client: Client, target: Target) -> None:
        self.in_flight += 1
        self.traffic.in_flight.up()
        self.unsent -= 1
        if self.unsent == 0 and self.on_spent is not None:
            self.clock.hand_over(self.on_spent, self)
        client.begin(target)

    def operation_ended(self, client: Client, failure: Cause | None) -> None:
        self.in_flight -= 1
        self.traffic.in_flight.down()
        if self.unsent > 0:
            self.client_is_free(client)
        else:
            self._report_if_done()

    def stop_sending(self) -> None:
        self.unsent = 0
        self._report_if_done()

    def cut_off(self) -> None:
        """The graceful stop is over."""
        for client in self.clients:
            if client.busy:
                client.give_up(GRACEFUL_STOP)

    def _report_if_done(self) -> None:
        if self.in_flight == 0 and self.on_done is not None:
            self.clock.hand_over(self.on_done, self)
            self.on_done = None
