"""A function's calls to another, which cross the platform as any client's requests do."""

from __future__ import annotations

from typing import final

from sim.engine.streams import Streams
from sim.path.clients.client import Client
from sim.path.clients.load_generator import LoadGenerator, Tenants
from sim.path.clients.tally import Traffic
from sim.path.core.causes import CALLER_DIED, Cause
from sim.path.pods.callee import Call, Callee
from sim.path.pods.visit import Visit
from sim.path.site import Site
from sim.schema.load import Load


@final
class _ClientCall(Call):
    """A client, and the visit that it now calls for. Both it and its connection are reused."""

    def __init__(self, client: Client, visit: Visit) -> None:
        self.client = client
        self.visit = visit

    def orphan(self) -> None:
        self.client.orphan()

    def cancel(self) -> None:
        self.client.give_up(CALLER_DIED)


@final
class _CallGenerator(LoadGenerator):
    """A load whose requests are sent by visits. A client's `number` is the index of its call."""

    def __init__(self, site: Site, traffic: Traffic, load: Load, streams: Streams, tenants: Tenants) -> None:
        super().__init__(site, traffic, load, streams, tenants, None)
        self._callee = str(load.function)
        self._calls: list[_ClientCall] = []
        self._free: list[_ClientCall] = []
        self._failures: dict[str, Cause] = {}

    def call(self, visit: Visit) -> Call:
        target = self.tenants.next()
        if len(self._free) > 0:
            call = self._free.pop()
            call.visit = visit
        else:
            call = _ClientCall(Client(self, len(self._calls), target), visit)
            self._calls.append(call)
        self.counted = visit.counted
        call.client.is_orphan = not visit.is_awaited()
        self.launch(call.client, target)
        return call

    def operation_ended(self, client: Client, failure: Cause | None) -> None:
        super().operation_ended(client, failure)
        self._calls[client.number].visit.call_ended(None if failure is None else self._passed_on(failure))

    def client_is_free(self, client: Client) -> None:
        self._free.append(self._calls[client.number])

    def _passed_on(self, failure: Cause) -> Cause:
        """The caller answers 500, as KServe's model server does for an exception."""
        if failure.name not in self._failures:
            self._failures[failure.name] = Cause("500", f"{self._callee}: {failure.name}", failure.limit)
        return self._failures[failure.name]


@final
class PlatformCallee(Callee):
    """`load` holds the call's function, timeout and retries."""

    def __init__(self, site: Site, traffic: Traffic, load: Load, streams: Streams, tenants: Tenants) -> None:
        self._generator = _CallGenerator(site, traffic, load, streams, tenants)

    def call(self, visit: Visit) -> Call:
        return self._generator.call(visit)
