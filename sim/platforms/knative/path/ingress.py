"""Serve mode: the ingress sends straight to pods, and nothing before queue-proxy respects their limit."""

from typing import Final, final

from sim.engine.draws import Draws
from sim.path.proxy.balancer import Balancer
from sim.path.proxy.replica import Replica
from sim.path.proxy.request import Request
from sim.platforms.knative.path.revision import Revision

_CONNECT_TIMEOUT: Final = 5.0
"""Envoy's default."""


@final
class Direct(Balancer):
    def __init__(self, stand_in: Replica, revision: Revision, policy: str, uniform: Draws) -> None:
        super().__init__(stand_in, revision.backend, policy, uniform, _CONNECT_TIMEOUT, revision.timeouts)
        self._demand = revision.demand

    def admit(self, request: Request) -> None:
        demand = self._demand
        if demand is not None:
            demand.bypass()
        super().admit(request)

    def release(self, request: Request) -> None:
        demand = self._demand
        if demand is not None:
            demand.bypassing -= 1
        super().release(request)
