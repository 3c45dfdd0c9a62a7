"""A poolmgr function's route: the index, with the executor behind it (pkg/router/resolver_fallback.go)."""

from typing import final

from sim.path.core.server import DEAD
from sim.path.proxy.backend import Backend
from sim.path.proxy.replica import Replica
from sim.path.proxy.request import Request
from sim.platforms.fission.path.index import Endpoint
from sim.platforms.fission.path.pool_cache import CachedPod, PoolCache, Untap
from sim.platforms.fission.path.round_tripper import RoundTripper, RoundTripState, state_of
from sim.platforms.fission.path.spec import FunctionSpec


@final
class PoolRoute(RoundTripper):
    """`built_at` is when the router read the Function; status writes do not refresh that snapshot."""

    def __init__(
        self, replica: Replica, backend: Backend, function: FunctionSpec, cache: PoolCache, built_at: float
    ) -> None:
        super().__init__(replica, backend, function, cache.executor, cache, function.requests_per_pod)
        self._cache = cache
        self._built_at = built_at

    def resolve(self, request: Request, state: RoundTripState) -> None:
        counts = self.counts
        wants_new_pod = False
        if not self.spec.has_index:
            pass
        elif self.function.strict:
            counts.strict += 1
        else:
            endpoint = self.index.admit()
            if endpoint is not None:
                self.send_admitted(request, state, endpoint)
                return
            wants_new_pod = len(self.backend.endpoints) > 0
            if not wants_new_pod:
                counts.misses += 1
            elif self.index.is_all_quarantined():
                counts.all_quarantined += 1
            else:
                counts.all_busy += 1
        state.revised = self._cache.revised()
        self.ask_executor(request, state, wants_new_pod)

    def call_answered(self, request: Request, allotted: CachedPod | None) -> None:
        assert allotted is not None
        state = state_of(request)
        self.stop_resolving(state)
        self.settle(state)
        state.allotted = allotted
        state.allotted_at = self.replica.clock.now
        state.allotted_in_life = self.executor.life
        self.send(request, state, self.replica.transport.to_pod(allotted.pod))

    def settle(self, state: RoundTripState) -> None:
        endpoint = state.endpoint
        if endpoint is not None:
            state.endpoint = None
            self.index.release(endpoint)
            self._tap(endpoint)
        allotted = state.allotted
        if allotted is not None:
            state.allotted = None
            if state.allotted_in_life == self.executor.life:
                self._untap(allotted, state.allotted_at)

    def _tap(self, endpoint: Endpoint) -> None:
        last_use = endpoint.last_use
        if last_use is None:
            cached = self._cache.pods.get(endpoint.pod)
            if cached is None:
                return
            last_use = cached.last_use
            endpoint.last_use = last_use
        last_use.tap(self.replica.clock.now)

    def _untap(self, allotted: CachedPod, allotted_at: float) -> None:
        if self.replica.state == DEAD:
            allotted.lost += 1
        elif allotted.revised != (self._cache.revised_at < self._built_at):
            self._cache.leak(allotted, self.replica.clock.now - allotted_at)
            self.counts.add_leak()
        else:
            Untap(allotted, self.executor.life).send()
