"""The activator's choice of a pod (pkg/activator/net/lb_policy.go)."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from sim.engine.draws import Draws
from sim.path.pool.upstream import Upstream
from sim.platforms.knative.path.vacancies import Vacancies

_MOST_FOR_FIRST_FREE: Final = 3
_NO_PLACES: Final[dict[Upstream, int]] = {}
_NO_VACANCIES: Final = Vacancies(0)


@final
class Slice:
    """One activator's pods. An upstream's `in_flight` counts the slots taken, and outlives any slice.

    With no limit on concurrency the policy is the less busy of two random pods; up to 3 it is the first
    with a free slot; above that it is round robin.
    """

    def __init__(self, concurrency: i64, uniform: Draws) -> None:
        self.upstreams = vec[Upstream]()
        self._limited = concurrency > 0
        self._rotates = concurrency > _MOST_FOR_FIRST_FREE
        self._uniform = uniform
        self._slots = vec[i64]()
        self._places = _NO_PLACES
        self._vacancies = _NO_VACANCIES
        self._turn: i64 = 0

    def replace(self, upstreams: list[Upstream], slots: list[int]) -> None:
        self.upstreams = vec[Upstream](upstreams)
        if not self._limited:
            return
        self._slots = vec[i64](slots)
        self._places = {upstream: place for place, upstream in enumerate(upstreams)}
        self._vacancies = Vacancies(len(upstreams))
        self._turn = min(self._turn, len(upstreams))
        for place, upstream in enumerate(upstreams):
            if upstream.in_flight < slots[place]:
                self._vacancies.add(place)

    def take(self) -> i64:
        """Takes a slot and returns the place of its pod. The breaker sees to it that there is one."""
        if not self._limited:
            place = self._less_busy_of_two()
            self.upstreams[place].in_flight += 1
            return place
        place = self._vacancies.next_from(self._turn)
        if self._rotates:
            self._turn = place + 1
        upstream = self.upstreams[place]
        upstream.in_flight += 1
        if upstream.in_flight == self._slots[place]:
            self._vacancies.remove(place)
        return place

    def give_back(self, upstream: Upstream, place: i64) -> None:
        upstream.in_flight -= 1
        if not self._limited:
            return
        if place >= len(self.upstreams) or self.upstreams[place] is not upstream:
            place = self._places.get(upstream, -1)  # the pods were dealt out anew meanwhile
        if place >= 0 and upstream.in_flight < self._slots[place]:
            self._vacancies.add(place)

    def _less_busy_of_two(self) -> i64:
        count: i64 = len(self.upstreams)
        if count == 1:
            return 0
        first = self._uniform.below(count)
        second = self._uniform.below(count - 1)
        if second >= first:
            second += 1
        # The pair comes in random order, which is the coin toss on a tie.
        return second if self.upstreams[second].in_flight < self.upstreams[first].in_flight else first
