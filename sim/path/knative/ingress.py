"""Serve mode: the ingress sends straight to pods, and nothing before queue-proxy respects their limit."""

from typing import Final, final

from sim.engine.draws import Draws
from sim.path.balancer import Balancer
from sim.path.knative.revision import Revision
from sim.path.replica import Replica
from sim.path.request import Request
from sim.path.route import Route

_CONNECT_TIMEOUT: Final = 5.0
"""Envoy's default."""


@final
class Direct(Route):
    def __init__(self, stand_in: Replica, revision: Revision, policy: str, uniform: Draws) -> None:
        super().__init__(stand_in, revision.backend)
        self._demand = revision.demand
        self._balancer = Balancer(
            stand_in, self.backend, policy, uniform, _CONNECT_TIMEOUT, revision.timeouts
        )

    def admit(self, request: Request) -> None:
        demand = self._demand
        if demand is not None:
            demand.bypass()
        self._balancer.admit(request)

    def release(self, request: Request) -> None:
        demand = self._demand
        if demand is not None:
            demand.bypassing -= 1
        self._balancer.release(request)

    def endpoints_changed(self) -> None:
        self._balancer.endpoints_changed()

    def slots_held(self) -> int:
        return self._balancer.slots_held()
