"""The route of a function with one address, which the router caches (pkg/router/resolver_executor.go)."""

from typing import cast, final

from mypy_extensions import i64

from sim.engine.task import WaitQueue
from sim.path.core.causes import Cause
from sim.path.core.stages import EXECUTOR
from sim.path.pods.pod import Pod
from sim.path.pool.upstream import Upstream
from sim.path.proxy.backend import Backend
from sim.path.proxy.replica import Replica
from sim.path.proxy.request import Request
from sim.platforms.fission.path.address import Address
from sim.platforms.fission.path.executor import Executor
from sim.platforms.fission.path.index import NO_LIMIT
from sim.platforms.fission.path.pool_cache import CachedPod
from sim.platforms.fission.path.round_tripper import RoundTripper, RoundTripState, state_of
from sim.platforms.fission.path.spec import FunctionSpec


@final
class AddressRoute(RoundTripper):
    """On a miss one request asks the executor and the others follow it (pkg/throttler)."""

    def __init__(
        self,
        replica: Replica,
        backend: Backend,
        function: FunctionSpec,
        executor: Executor,
        address: Address,
        is_service: bool,
    ) -> None:
        super().__init__(replica, backend, function, executor, address, NO_LIMIT)
        self._address = address
        self._is_indexed = is_service and executor.router.has_index
        self._expires = 0.0
        self._pod: Pod | None = None
        self._upstream: Upstream | None = None
        self._leader: Request | None = None
        self._followers = WaitQueue()
        self._stage: i64 = EXECUTOR

    def resolve(self, request: Request, state: RoundTripState) -> None:
        if self._is_indexed and len(self.backend.endpoints) == 0:
            self.counts.no_endpoints += 1
            self.forget_address()
        if self.replica.clock.now < self._expires:
            self._send_on(request, state)
        elif self._leader is None:
            self._stage = EXECUTOR
            self._lead(request)
        else:
            self.start_resolving(state)
            request.cold = request.cold or self._stage != EXECUTOR
            request.set_deadline(self.spec.address_waits)
            request.hold(self._stage, self._followers)

    def waits_for_pod(self, request: Request, stage: i64) -> None:
        super().waits_for_pod(request, stage)
        self._stage = stage
        follower = self._followers.first
        while follower is not None:
            super().waits_for_pod(cast(Request, follower), stage)
            follower = follower.behind

    def call_answered(self, request: Request, allotted: CachedPod | None) -> None:
        self._pod = self._address.pod
        self._upstream = None
        self._expires = self.replica.clock.now + self.spec.address_ttl
        self._leader = None
        self._send_on(request, state_of(request))
        while self._followers.length > 0:
            follower = cast(Request, self._followers.pop())
            self._send_on(follower, state_of(follower))

    def lookup_failed(self, request: Request, cause: Cause) -> None:
        super().lookup_failed(request, cause)
        if request is self._leader:
            self._leader = None
            while self._followers.length > 0:
                super().lookup_failed(cast(Request, self._followers.pop()), cause)

    def release(self, request: Request) -> None:
        super().release(request)
        self._address.last_use.tap(self.replica.clock.now)
        if request is self._leader:
            self._leader = None
            if self._followers.length > 0:
                self._lead(cast(Request, self._followers.pop()))

    def settle(self, state: RoundTripState) -> None:
        endpoint = state.endpoint
        if endpoint is not None:
            state.endpoint = None
            self.index.release(endpoint)

    def forget_address(self) -> None:
        self._expires = 0.0

    def _lead(self, request: Request) -> None:
        self._leader = request
        self.ask_executor(request, state_of(request), False)

    def _send_on(self, request: Request, state: RoundTripState) -> None:
        """endpointLB needs the Service's address too, although it dials a pod."""
        self.stop_resolving(state)
        if self._is_indexed and self.spec.endpoint_lb and len(self.backend.endpoints) > 0:
            endpoint = self.index.admit()
            if endpoint is not None:
                self.send_admitted(request, state, endpoint)
                return
            self.counts.all_quarantined += 1
        upstream = self._upstream
        if upstream is None:
            pod, transport = self._pod, self.replica.transport
            upstream = transport.to_service(self.backend) if pod is None else transport.to_pod(pod)
            self._upstream = upstream
        self.settle(state)
        self.send(request, state, upstream)
