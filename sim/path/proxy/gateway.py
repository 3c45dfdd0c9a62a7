"""An ingress gateway's route for one function, which Envoy calls a cluster.

See source/common/conn_pool/conn_pool_base.cc in Envoy, and pkg/envoy/api/cluster.go in net-kourier.
"""

from __future__ import annotations

from typing import Final, cast, final

from librt.vecs import vec
from mypy_extensions import i64

from sim.engine.draws import Draws
from sim.engine.task import WaitQueue
from sim.path.core.causes import NO_PODS, Cause
from sim.path.core.stages import INGRESS_LIMIT
from sim.path.pods.servers.socket import MAX_STREAMS
from sim.path.pool.upstream import Upstream
from sim.path.proxy.backend import Backend
from sim.path.proxy.entry import Entry
from sim.path.proxy.replica import Replica
from sim.path.proxy.request import Request
from sim.path.proxy.route import Route
from sim.schema.proxy import GATEWAYS, Ingress

_OVERFLOW: Final = Cause("503", "ingress-overflow", "ingress-limit")

_NO_LIMIT: Final = 1 << 62
_CONNECT_TIMEOUT: Final = 5.0
"""Envoy's default."""

_RANDOM: Final = 0
_ROUND_ROBIN: Final = 1
_TWO_CHOICES: Final = 2
_POLICIES: Final = ("random", "round-robin", "two-choices", "least-in-flight", "service")


@final
class ClusterSpec:
    """The rules that all of a gateway's clusters share. With no `settings` it has no limits of its own."""

    def __init__(self, settings: Ingress | None, pod_policy: str, uniform: Draws) -> None:
        self.proxies: Entry | None = None
        """All of the proxy's replicas; None if requests go to the pods whatever the platform says."""
        self.proxy_policy = "round-robin"
        self.pod_policy = pod_policy
        self.uniform = uniform
        self.is_envoy = settings is not None
        self.max_connections: i64 = _NO_LIMIT
        self.max_pending: i64 = _NO_LIMIT
        self.max_requests: i64 = _NO_LIMIT
        self.connect_timeout = _CONNECT_TIMEOUT
        self.replaces_clusters = False
        if settings is not None and settings.kind is not None:
            self.max_connections = settings.max_connections or _NO_LIMIT
            self.max_pending = settings.max_pending_requests or _NO_LIMIT
            self.max_requests = settings.max_requests or _NO_LIMIT
            self.connect_timeout = GATEWAYS[settings.kind].connect_timeout
            self.replaces_clusters = GATEWAYS[settings.kind].replaces_clusters


@final
class CircuitBreaker:
    """What a cluster counts against its limits."""

    def __init__(self) -> None:
        self.connections: i64 = 0
        self.pending: i64 = 0
        self.requests: i64 = 0


@final
class Member:
    """A replica of the proxy, or a pod's address, with the cluster's connections to it."""

    def __init__(self, breaker: CircuitBreaker, replica: Replica | None, upstream: Upstream | None) -> None:
        self.breaker = breaker
        self.replica = replica
        self.upstream = upstream
        self.is_listed = True
        self.connections: i64 = 0
        self.requests: i64 = 0
        self.pending = WaitQueue()


class Cluster(Route):
    """Chooses a member for each request, and keeps to the limits on connections and requests."""

    def __init__(self, replica: Replica, backend: Backend, spec: ClusterSpec) -> None:
        super().__init__(replica, backend)
        self._spec = spec
        self._streams: i64 = MAX_STREAMS if backend.multiplexed else 1
        """Requests that one connection carries at once."""
        self._breaker = CircuitBreaker()
        self._listing: object = None
        self._members = vec[Member]()
        self._policy: i64 = _ROUND_ROBIN
        self._turn: i64 = -1

    def sends_to_pod(self, request: Request) -> None:
        """The request is about to reach a pod with no proxy in between."""

    def left_pod(self) -> None:
        """A request for which `sends_to_pod` was called has ended."""

    def admit(self, request: Request) -> None:
        proxies = self._proxies()
        if self._listing is not (self.backend.endpoints if proxies is None else proxies.replicas):
            self._refresh(proxies)
        if len(self._members) == 0:
            request.fail(NO_PODS if proxies is None else self._as_answer(proxies.refusal))
            return
        member = self._members[self._choose()]
        breaker = member.breaker
        if member.requests < member.connections * self._streams:
            self._send(request, member, False)
        elif breaker.connections < self._spec.max_connections or member.connections == 0:
            member.connections += 1
            breaker.connections += 1
            self._send(request, member, True)
        elif breaker.pending < self._spec.max_pending:
            breaker.pending += 1
            request.member = member
            request.is_pending = True
            request.hold(INGRESS_LIMIT, member.pending)
        else:
            request.fail(_OVERFLOW)

    def release(self, request: Request) -> None:
        member = request.member
        if member is None:
            return
        request.member = None
        breaker = member.breaker
        if request.is_pending:
            request.is_pending = False
            breaker.pending -= 1
            return
        member.requests -= 1
        breaker.requests -= 1
        if member.upstream is not None:
            self.left_pod()
        if member.pending.length > 0:
            waiter = cast(Request, member.pending.pop())
            waiter.is_pending = False
            breaker.pending -= 1
            self._send(waiter, member, False)
        elif not member.is_listed:
            self._close_idle(member)

    def dial_failed(self, request: Request, cause: Cause) -> None:
        request.fail(self._as_answer(cause))

    def connection_lost(self, request: Request, cause: Cause) -> None:
        request.fail(self._as_answer(cause))

    def slots_held(self) -> int:
        return int(self._breaker.requests + self._breaker.pending)

    def _proxies(self) -> Entry | None:
        """The replicas that the function's requests go to at present; None for its pods."""
        everyone = self._spec.proxies
        if everyone is None or self.backend.skips_proxy:
            return None
        subset = self.backend.subset
        return everyone if subset is None else subset

    def _choose(self) -> i64:
        members = self._members
        count: i64 = len(members)
        if self._policy == _ROUND_ROBIN:
            self._turn = (self._turn + 1) % count
        elif count == 1:
            self._turn = 0
        elif self._policy == _RANDOM:
            self._turn = self._spec.uniform.below(count)
        elif self._policy == _TWO_CHOICES:  # Envoy draws with replacement
            first = self._spec.uniform.below(count)
            second = self._spec.uniform.below(count)
            self._turn = second if members[second].requests < members[first].requests else first
        else:
            self._turn = self._least_in_flight(count)
        return self._turn

    def _least_in_flight(self, count: i64) -> i64:
        """Ties go to the next member after the last choice, so that idle ones share the work."""
        members = self._members
        best = (self._turn + 1) % count
        for step in range(2, count + 1):
            if members[best].requests == 0:
                break
            index = (self._turn + step) % count
            if members[index].requests < members[best].requests:
                best = index
        return best

    def _send(self, request: Request, member: Member, connecting: bool) -> None:
        if member.breaker.requests >= self._spec.max_requests:
            request.fail(_OVERFLOW)
            return
        request.member = member
        member.requests += 1
        member.breaker.requests += 1
        replica = member.replica
        upstream = member.upstream
        if replica is not None:
            request.relay(replica, connecting)
        elif upstream is not None:
            self.sends_to_pod(request)
            request.forward(upstream, self._spec.connect_timeout)

    def _as_answer(self, cause: Cause) -> Cause:
        """Envoy answers 503 to a connection that is refused, times out or breaks."""
        if not self._spec.is_envoy or cause.reason.startswith("stream-"):
            return cause
        return Cause("503", cause.reason if cause.answered else f"proxy-{cause.reason}", cause.limit)

    def _refresh(self, proxies: Entry | None) -> None:
        """A cluster that is replaced finishes its requests, and its successor counts from zero."""
        spec = self._spec
        former: dict[object, Member] = {}
        for member in self._members:
            member.is_listed = False
            former[member.replica or member.upstream] = member
        if spec.replaces_clusters:
            self._breaker = CircuitBreaker()
            former = {}
        policy = spec.pod_policy if proxies is None else spec.proxy_policy
        self._policy = _POLICIES.index(policy)
        if proxies is None:
            self._listing = self.backend.endpoints
            members = [former.get(each) or Member(self._breaker, None, each) for each in self._hosts()]
        else:
            replicas = self._listing = proxies.replicas
            members = [former.get(each) or Member(self._breaker, each, None) for each in replicas]
        for member in members:
            member.is_listed = True
        for member in former.values():
            if not member.is_listed:
                self._close_idle(member)
        self._members = vec[Member](members)

    def _hosts(self) -> list[Upstream]:
        transport = self.replica.transport
        if self._spec.pod_policy == "service":
            return [transport.to_service(self.backend)]
        return [transport.to_pod(pod) for pod in self.backend.endpoints]

    def _close_idle(self, member: Member) -> None:
        busy = (member.requests + self._streams - 1) // self._streams
        member.breaker.connections -= member.connections - busy
        member.connections = busy
