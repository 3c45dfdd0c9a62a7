"""The seam for a platform: its admission rules, its control processes and its own metrics."""

from collections.abc import Mapping

from sim.control.cluster.functions import Deployed, Functions
from sim.control.cluster.hpa import POD_CPU, HorizontalPodAutoscaler
from sim.control.cluster.ingress import Ingress
from sim.control.cluster.proxies import Proxies
from sim.control.cluster.revisions import RevisionPods
from sim.control.cluster.rollouts import Rollouts
from sim.control.core.world import World
from sim.path.proxy.backend import Backend
from sim.path.proxy.gateway import Cluster, ClusterSpec
from sim.path.proxy.replica import Replica
from sim.path.proxy.route import Route
from sim.schema.events import Event
from sim.schema.outcome import Metrics


class Platform:
    def __init__(self, world: World, pod_policy: str = "round-robin") -> None:
        """`pod_policy` is how the ingress chooses a pod when the platform takes its proxy out of the path."""
        self.world = world
        self.proxies = Proxies(world, self.route, world.experiment.proxy, "proxy")
        self.ingress = Ingress(world, self.proxies, self.gateway_route, pod_policy)
        self.functions = Functions(world, self.ingress.entry)
        self.rollouts = Rollouts(world.clock)

    def route(self, replica: Replica, backend: Backend) -> Route:
        """Called when a replica gets its first request for a function."""
        raise NotImplementedError

    def gateway_route(self, gateway: Replica, backend: Backend, spec: ClusterSpec) -> Route:
        """Called when a replica of the ingress gateway gets its first request for a function."""
        return Cluster(gateway, backend, spec)

    def start(self) -> None:
        """Creates the first pods and the control processes. The proxy's replicas are ready by now."""
        raise NotImplementedError

    def start_plain_deployment(self, function: Deployed, pods: int) -> None:
        """A fixed number of pods, or as many as the function's `hpa` asks for."""
        settings = function.settings
        function.fleet.populate(pods)
        if settings.hpa:
            env = self.world.env
            env.process(HorizontalPodAutoscaler(env, function.fleet, settings.hpa, POD_CPU).run())

    def scale(self, function: Deployed, pods: int) -> None:
        """A `scale: pods` event."""
        function.fleet.scale(pods)

    def deploy(self, function: Deployed, revision: RevisionPods, percent: int | None) -> None:
        """A `deploy` event. Unless the platform has its own way, it is a Deployment's rolling update."""
        before = self.functions.revisions[function.settings.name][revision.revision.number - 2]
        pods = revision.settings.pods
        if pods is not None and pods != before.settings.pods:
            function.fleet.desired = pods
        self.functions.roll_out(function, revision)
        self.rollouts.follow_rolling_update(function.fleet)

    def shift_traffic(self, function: Deployed, percent: int) -> None:
        """A `traffic` event."""
        raise NotImplementedError

    def latest(self, function: Deployed) -> Deployed:
        """The newest revision of the copy whose first revision this is."""
        return function

    def disturb_executor(self, event: Event) -> None:
        """An event on the `executor`, at its time."""
        raise NotImplementedError

    def longest_timeout(self) -> float:
        """How long its own timeouts let a request wait before they end it; 0 if it has none."""
        return 0.0

    def counters(self) -> dict[str, float]:
        """Totals since the start of the run."""
        return {}

    def take_peaks(self) -> dict[str, float]:
        """Highest values since the last call."""
        return {}

    def metrics(self, counts: Mapping[str, float], peaks: Mapping[str, float], seconds: float) -> Metrics:
        """Its metrics for a stretch of time, in which `counters` rose by `counts`. It may last 0 seconds."""
        return {}

    def queued(self) -> int:
        """Requests waiting for admission in all replicas."""
        return 0

    def timeline_row(self) -> dict[str, float]:
        return {}

    def conclude(self) -> None:
        """The run is over: the last chance to `note` a finding."""
