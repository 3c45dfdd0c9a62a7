"""When activators learn of a revision's pods (pkg/activator/net/revision_backends.go)."""

import math
from collections.abc import Callable, Collection
from operator import attrgetter

from sim.control.cluster.fleet import Fleet
from sim.control.core.environment import Environment
from sim.engine.draws import Draws
from sim.path.pods.pod import Pod
from sim.platforms.knative.path.revision import Revision


class Discovery:
    """A pod is found by the next probe after it can serve, and dropped when it leaves the endpoints.

    All activators learn at the same instant. Behind the ClusterIP they go by the endpoints alone.
    """

    def __init__(
        self,
        env: Environment,
        fleet: Fleet[Pod],
        revision: Revision,
        probe_period: float,
        phases: Draws,
        on_change: Callable[[], None],
    ) -> None:
        self.unconfirmed = 0
        """Ready pods that the activators have yet to find."""
        self._env = env
        self._fleet = fleet
        self._revision = revision
        self._probe_period = probe_period
        self._phases = phases
        self._on_change = on_change
        self._next_probe = -math.inf
        self._ready = set(fleet.ready.values())
        revision.set_pods(list(fleet.ready.values()))

    def see_ready(self) -> None:
        before, self._ready = self._ready, set(self._fleet.ready.values())
        if new := self._ready - before:
            self.unconfirmed += len(new)
            self._env.later(self._time_to_find(), self._add, new)
        if gone := before - self._ready:
            self._env.later(self._fleet.removal_lag, self._drop, gone)

    def _time_to_find(self) -> float:
        if self._revision.activators.cluster_ip:
            return self._fleet.listing_lag
        now = self._env.now
        if self._next_probe < now:
            self._next_probe += self._probe_period
        if self._next_probe < now:
            self._next_probe = now + self._phases.next() * self._probe_period
        return self._next_probe - now

    def _add(self, pods: set[Pod]) -> None:
        self.unconfirmed -= len(pods)
        self._revision.set_pods(sorted([*self._revision.pods, *pods & self._ready], key=attrgetter("index")))
        self._on_change()

    def _drop(self, pods: Collection[Pod]) -> None:
        self._revision.set_pods([pod for pod in self._revision.pods if pod not in pods])
        self._on_change()
