"""One router's view of one function's ready pods (pkg/router/endpointcache/index.go)."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from sim.path.pods.pod import Pod
from sim.path.pool.transport import Transport
from sim.path.pool.upstream import Upstream
from sim.path.proxy.backend import Backend
from sim.platforms.fission.path.spec import RouterSpec
from sim.platforms.fission.path.usage import LastUse

# A rank is an in-flight count above a position, so the lowest is the least loaded and, of those, the first.
_POSITIONS: Final = 1 << 24
_BARRED: Final = 1 << 62
NO_LIMIT: Final = 1 << 32


@final
class Endpoint:
    def __init__(self, pod: Pod, upstream: Upstream, position: i64) -> None:
        self.pod = pod
        self.upstream = upstream
        self.position = position
        """-1 once it has left the list."""
        self.in_flight: i64 = 0
        self.quarantined_until = 0.0
        """0 when it is not quarantined."""
        self.strikes: i64 = 0
        self.first_strike = 0.0
        self.last_use: LastUse | None = None


def _rank_of(endpoint: Endpoint) -> i64:
    if endpoint.quarantined_until > 0.0:
        return _BARRED
    return endpoint.in_flight * _POSITIONS + endpoint.position


@final
class Index:
    """The ranks are a tournament tree, so that a choice among thousands of pods needs no scan."""

    def __init__(self, spec: RouterSpec, backend: Backend, transport: Transport, limit: i64) -> None:
        self.stale = True
        self.in_flight: i64 = 0
        self._first_release = float("inf")
        self._spec = spec
        self._backend = backend
        self._transport = transport
        self._clock = transport.site.clock
        self._full_rank: i64 = limit * _POSITIONS
        self._size: i64 = 0
        self._ranks = vec[i64]()
        self._endpoints: list[Endpoint | None] = []
        """Each is made when it is first chosen."""
        self._quarantined: list[Endpoint] = []

    def admit(self) -> Endpoint | None:
        """Takes a slot on the least loaded pod that has one and is not quarantined."""
        if self.stale:
            self._refresh()
        if self._clock.now >= self._first_release:
            self._end_quarantines()
        if self._size == 0 or self._ranks[1] >= self._full_rank:
            return None
        endpoint = self._endpoint_at(self._ranks[1] & (_POSITIONS - 1))
        endpoint.in_flight += 1
        self.in_flight += 1
        self._rank(endpoint)
        return endpoint

    def release(self, endpoint: Endpoint) -> None:
        endpoint.in_flight -= 1
        self.in_flight -= 1
        self._rank(endpoint)

    def is_all_quarantined(self) -> bool:
        return len(self._quarantined) == self._size

    def most_in_flight(self) -> int:
        """This router's highest count for any one pod."""
        return max([endpoint.in_flight for endpoint in self._endpoints if endpoint is not None], default=0)

    def dial_failed(self, endpoint: Endpoint, timed_out: bool, struck_before: bool) -> None:
        """A request strikes an address once, however often its dials to it time out."""
        if self.stale:
            self._refresh()
        if endpoint.position < 0 or endpoint.quarantined_until > 0.0:
            return
        spec = self._spec
        now = self._clock.now
        if timed_out and spec.strikes > 1:
            if struck_before:
                return
            if endpoint.strikes == 0 or now - endpoint.first_strike > spec.quarantine_ttl:
                endpoint.strikes = 0
                endpoint.first_strike = now
            endpoint.strikes += 1
            if endpoint.strikes < spec.strikes:
                return
        endpoint.strikes = 0
        endpoint.quarantined_until = now + spec.quarantine_ttl
        self._quarantined.append(endpoint)
        self._first_release = self._quarantined[0].quarantined_until
        self._rank(endpoint)
        spec.counts.add_quarantine()

    def _endpoint_at(self, position: i64) -> Endpoint:
        endpoint = self._endpoints[position]
        if endpoint is None:
            pod = self._backend.endpoints[position]
            endpoint = Endpoint(pod, self._transport.to_pod(pod), position)
            self._endpoints[position] = endpoint
        return endpoint

    def _end_quarantines(self) -> None:
        quarantined = self._quarantined
        while len(quarantined) > 0 and quarantined[0].quarantined_until <= self._clock.now:
            endpoint = quarantined.pop(0)
            endpoint.quarantined_until = 0.0
            self._rank(endpoint)
        self._first_release = quarantined[0].quarantined_until if len(quarantined) > 0 else float("inf")

    def _rank(self, endpoint: Endpoint) -> None:
        if endpoint.position < 0:
            return
        ranks = self._ranks
        rank = _rank_of(endpoint)
        node = self._size + endpoint.position
        ranks[node] = rank
        while node > 1:
            rival = ranks[node ^ 1]
            if rival < rank:
                rank = rival
            node >>= 1
            ranks[node] = rank

    def _refresh(self) -> None:
        """Any change to the endpoints clears all of the function's quarantines and strikes."""
        self.stale = False
        self._quarantined = []
        self._first_release = float("inf")
        known: dict[Pod, Endpoint] = {}
        for old in self._endpoints:
            if old is not None:
                old.position = -1
                old.quarantined_until = 0.0
                old.strikes = 0
                known[old.pod] = old
        self._endpoints = [known.get(pod) for pod in self._backend.endpoints]
        size: i64 = len(self._endpoints)
        ranks = vec[i64]([0] * (2 * size))
        for position in range(size):
            ranks[size + position] = position
            endpoint = self._endpoints[position]
            if endpoint is not None:
                endpoint.position = position
                ranks[size + position] += endpoint.in_flight * _POSITIONS
        node = size - 1
        while node > 0:
            ranks[node] = min(ranks[2 * node], ranks[2 * node + 1])
            node -= 1
        self._size = size
        self._ranks = ranks
