"""Admission in a plain Go reverse proxy: no queue and no limit, only a choice of pod."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from sim.engine.draws import Draws
from sim.path.core.causes import NO_PODS
from sim.path.pool.upstream import Upstream
from sim.path.proxy.backend import Backend
from sim.path.proxy.replica import Replica
from sim.path.proxy.request import Request
from sim.path.proxy.route import Route

_RANDOM: Final = 0
_ROUND_ROBIN: Final = 1
_SERVICE: Final = 3
_POLICIES: Final = ("random", "round-robin", "least-in-flight", "service")


class Balancer(Route):
    def __init__(
        self, replica: Replica, backend: Backend, policy: str, uniform: Draws, dial_timeout: float
    ) -> None:
        super().__init__(replica, backend)
        self._stale = True
        self._policy: i64 = _POLICIES.index(policy)
        self._uniform = uniform
        self._dial_timeout = dial_timeout
        self._upstreams = vec[Upstream]()
        self._turn: i64 = -1

    def endpoints_changed(self) -> None:
        self._stale = True

    def admit(self, request: Request) -> None:
        if self._stale:
            self._refresh()
        count: i64 = len(self._upstreams)
        if count == 0:
            request.fail(NO_PODS)
            return
        if self._policy == _RANDOM:
            self._turn = self._uniform.below(count)
        elif self._policy == _ROUND_ROBIN:
            self._turn = (self._turn + 1) % count
        elif count > 1:
            self._turn = self._least_in_flight(count)
        else:
            self._turn = 0
        upstream = self._upstreams[self._turn]
        upstream.in_flight += 1
        request.forward(upstream, self._dial_timeout)

    def release(self, request: Request) -> None:
        upstream = request.upstream
        if upstream is not None:
            upstream.in_flight -= 1

    def slots_held(self) -> int:
        return sum(upstream.in_flight for upstream in self._upstreams)

    def _refresh(self) -> None:
        self._stale = False
        transport = self.replica.transport
        if self._policy == _SERVICE:
            self._upstreams = vec[Upstream]([transport.to_service(self.backend)])
        else:
            self._upstreams = vec[Upstream]([transport.to_pod(pod) for pod in self.backend.endpoints])

    def _least_in_flight(self, count: i64) -> i64:
        """Ties go to the next pod after the last choice, so that idle pods share the work."""
        best = (self._turn + 1) % count
        fewest = self._upstreams[best].in_flight
        index = best
        left = count - 1
        while fewest > 0 and left > 0:
            index = index + 1 if index + 1 < count else 0
            left -= 1
            if self._upstreams[index].in_flight < fewest:
                best = index
                fewest = self._upstreams[index].in_flight
        return best
