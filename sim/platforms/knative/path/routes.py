"""Makes the route of a revision at an activator or at the ingress, when its first request arrives there."""

from typing import final

from sim.engine.clock import Clock
from sim.engine.deadlines import Deadlines
from sim.path.proxy.backend import Backend
from sim.path.proxy.gateway import ClusterSpec
from sim.path.proxy.replica import Replica
from sim.path.proxy.route import Route
from sim.platforms.knative.path.ingress import RevisionCluster
from sim.platforms.knative.path.probing import PATIENCE, ProbingThrottler
from sim.platforms.knative.path.revision import Revision
from sim.platforms.knative.path.throttler import Throttler


@final
class Routes:
    def __init__(self, clock: Clock) -> None:
        self.revisions: list[Revision] = []
        """Indexed by `backend.index`."""
        self._clock = clock
        self._deadlines: dict[float, Deadlines] = {}

    def deadlines(self, timeout: float) -> Deadlines:
        """The queue that all timeouts of this length share."""
        if timeout not in self._deadlines:
            self._deadlines[timeout] = Deadlines(self._clock, timeout)
        return self._deadlines[timeout]

    def at_activator(self, replica: Replica, backend: Backend) -> Route:
        revision = self.revisions[backend.index]
        if revision.activators.of_2019:
            return ProbingThrottler(replica, revision, self.deadlines(PATIENCE))
        return Throttler(replica, revision)

    def at_ingress(self, gateway: Replica, backend: Backend, spec: ClusterSpec) -> Route:
        return RevisionCluster(gateway, self.revisions[backend.index], spec)
