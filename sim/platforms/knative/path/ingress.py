"""A revision's route at the ingress. In serve mode nothing before queue-proxy respects a pod's limit."""

from typing import final

from sim.path.proxy.gateway import Cluster, ClusterSpec
from sim.path.proxy.replica import Replica
from sim.path.proxy.request import Request
from sim.platforms.knative.path.revision import Revision
from sim.platforms.knative.path.timeouts import cut_off


@final
class RevisionCluster(Cluster):
    """Keeps queue-proxy's timers, and its count for the autoscaler, for requests that skip the activator."""

    def __init__(self, gateway: Replica, revision: Revision, spec: ClusterSpec) -> None:
        super().__init__(gateway, revision.backend, spec)
        self._revision = revision

    def sends_to_pod(self, request: Request) -> None:
        demand = self._revision.demand
        if demand is not None:
            demand.bypass()
        request.set_deadline(self._revision.timeouts)

    def left_pod(self) -> None:
        demand = self._revision.demand
        if demand is not None:
            demand.bypassing -= 1

    def response_started(self, request: Request) -> None:
        if request.upstream is not None:
            self._revision.stream_timeouts.take_over(request)

    def stream_timed_out(self, request: Request, is_idle: bool) -> None:
        cut_off(request, is_idle)
