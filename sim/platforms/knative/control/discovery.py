"""When activators learn of a revision's pods (pkg/activator/net/revision_backends.go)."""

import math
from collections.abc import Callable, Collection
from operator import attrgetter

from sim.control.cluster.fleet import Fleet
from sim.control.core.environment import Environment
from sim.control.core.world import World
from sim.path.pods.pod import Pod
from sim.platforms.knative.path.revision import Revision
from sim.schema.platforms.knative import Knative


class Prober:
    """The pace of the activators' probes, and whether each is answered in time."""

    def __init__(self, world: World, settings: Knative) -> None:
        self.period = settings.probe_frequency
        self.timeout = math.inf if settings.activator == "july-2019" else settings.probe_timeout
        self.phases = world.streams.uniform("knative.probe")
        self._world = world
        self._round_trips = world.streams.durations("knative.probe.rtt", world.experiment.network.pod_rtt)

    def times_out(self) -> bool:
        """One round trip has to fit. Go finishes an abandoned dial, so a later probe finds a connection."""
        if self._round_trips.next() < self.timeout:
            return False
        self._world.note(
            "probe-timeout",
            f"the activator's probe of a new pod timed out after {self.timeout * 1000:g} ms, and it sends "
            "nothing to a pod until one succeeds; raise knative.probe-timeout above network.podRtt",
        )
        return True


class Discovery:
    """A pod is found by the next probe after it can serve, and dropped when it leaves the endpoints.

    All activators learn at the same instant. Behind the ClusterIP they go by the endpoints alone.
    """

    def __init__(
        self,
        env: Environment,
        fleet: Fleet[Pod],
        revision: Revision,
        prober: Prober,
        on_change: Callable[[], None],
    ) -> None:
        self.unconfirmed = 0
        """Ready pods that the activators have yet to find."""
        self._env = env
        self._fleet = fleet
        self._revision = revision
        self._prober = prober
        self._on_change = on_change
        self._next_probe = -math.inf
        self._ready = set(fleet.ready.values())
        revision.set_pods(list(fleet.ready.values()))

    def see_ready(self) -> None:
        before, self._ready = self._ready, set(self._fleet.ready.values())
        if new := self._ready - before:
            self.unconfirmed += len(new)
            self._env.later(self._time_to_find(), self._probe, new)
        if gone := before - self._ready:
            self._env.later(self._fleet.removal_lag, self._drop, gone)

    def _time_to_find(self) -> float:
        if self._revision.activators.cluster_ip:
            return self._fleet.listing_lag
        now = self._env.now
        if self._next_probe < now:
            self._next_probe += self._prober.period
        if self._next_probe < now:
            self._next_probe = now + self._prober.phases.next() * self._prober.period
        return self._next_probe - now

    def _probe(self, pods: set[Pod]) -> None:
        needs_probe = not (self._revision.activators.cluster_ip and self._revision.pods)
        late = {
            pod
            for pod in sorted(pods & self._ready, key=attrgetter("index"))
            if needs_probe and self._prober.times_out()
        }
        if late:
            self._env.later(max(self._prober.timeout, self._prober.period), self._probe, late)
        if pods := pods - late:
            self._add(pods)

    def _add(self, pods: set[Pod]) -> None:
        self.unconfirmed -= len(pods)
        self._revision.set_pods(sorted([*self._revision.pods, *pods & self._ready], key=attrgetter("index")))
        self._on_change()

    def _drop(self, pods: Collection[Pod]) -> None:
        self._revision.set_pods([pod for pod in self._revision.pods if pod not in pods])
        self._on_change()
