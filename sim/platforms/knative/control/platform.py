"""Knative Serving: activators, queue-proxy and the autoscaler."""

from collections.abc import Mapping

from sim.control.cluster.functions import Deployed
from sim.control.core.world import World
from sim.control.metering.measures import ratio
from sim.control.platform import Platform
from sim.engine.gauge import Gauge
from sim.path.proxy.backend import Backend
from sim.path.proxy.gateway import ClusterSpec
from sim.path.proxy.replica import Replica
from sim.path.proxy.route import Route
from sim.platforms.knative.control.autoscaler import Autoscaler
from sim.platforms.knative.control.deployment import Deployment, Total, pods_at_start, termination_within
from sim.platforms.knative.control.findings import note_moved_start, note_spare_activators, note_stranded_pods
from sim.platforms.knative.control.routing import Gateway
from sim.platforms.knative.control.rules import Rules
from sim.platforms.knative.path.revision import Activators, Revision
from sim.platforms.knative.path.routes import Routes
from sim.platforms.knative.path.timeouts import StreamTimeouts
from sim.schema.errors import InputError
from sim.schema.function import Function
from sim.schema.outcome import Metrics
from sim.schema.platforms.knative import Knative


class KnativePlatform(Platform):
    def __init__(self, world: World) -> None:
        experiment = world.experiment
        self._settings = settings = experiment.knative or Knative()
        self._routes = Routes(world.clock)
        super().__init__(world, settings.ingress_balancing)
        self._activators = Activators(settings, world.streams)
        self._autoscaler = Autoscaler(world)
        self._probe_phases = world.streams.uniform("knative.probe")
        self._desired = Total()
        self._deployments: list[Deployment] = []
        delay = settings.mode_switch_delay
        self._gateway = Gateway(
            world,
            self.proxies,
            self.ingress,
            delay=experiment.cluster.endpoint_lag if delay is None else delay,
            choices=world.streams.uniform("knative.subset"),
            proxied=Gauge(world.clock),
        )

    def route(self, replica: Replica, backend: Backend) -> Route:
        return self._routes.at_activator(replica, backend)

    def gateway_route(self, gateway: Replica, backend: Backend, spec: ClusterSpec) -> Route:
        return self._routes.at_ingress(gateway, backend, spec)

    def start(self) -> None:
        for settings in self.world.experiment.functions:
            rules = self._rules(settings)
            note_moved_start(self.world, settings, pods_at_start(rules, settings.pods))
            termination = termination_within(settings.termination, rules.timeout_seconds)
            for function in self.functions.named(settings.name):
                function.fleet.termination = termination
                self._deploy(function, rules)
        self.proxies.on_listing.append(self._see_activators)

    def scale(self, function: Deployed, pods: int) -> None:
        deployment = self._deployments[function.backend.index]
        deployment.scale(pods)
        if deployment.revision.demand is not None:
            deployment.revision.demand.call_for_decision()

    def longest_timeout(self) -> float:
        return max(deployment.rules.timeout for deployment in self._deployments)

    def counters(self) -> dict[str, float]:
        return {
            "mode_switches": self._gateway.switches,
            "proxy_mode_seconds": self._gateway.proxied.area() / len(self._deployments),
            "panic_seconds": self._autoscaler.panicking.area() / len(self._deployments),
        }

    def take_peaks(self) -> dict[str, float]:
        return {"desired_pods_peak": self._desired.take_peak()}

    def metrics(self, counts: Mapping[str, float], peaks: Mapping[str, float], seconds: float) -> Metrics:
        return {
            "mode_switches": counts["mode_switches"],
            "proxy_mode_ratio": ratio(counts["proxy_mode_seconds"], seconds),
            "panic_ratio": ratio(counts["panic_seconds"], seconds),
            "desired_pods_peak": peaks["desired_pods_peak"],
        }

    def queued(self) -> int:
        return self._activators.waiting

    def timeline_row(self) -> dict[str, float]:
        return {
            "desired_pods": self._desired.level,
            "panic": int(self._autoscaler.panicking.level) / len(self._deployments),
            "proxy_mode": int(self._gateway.proxied.level) / len(self._deployments),
            "activator_queue": self.queued(),
        }

    def conclude(self) -> None:
        self._autoscaler.conclude()
        note_stranded_pods(self.world, self._deployments)
        note_spare_activators(self.world, self._deployments, self.proxies.entry.replicas)

    def _rules(self, function: Function) -> Rules:
        rules = Rules.of(self._settings, function.knative)
        if 0 < rules.max_scale < rules.min_scale:
            raise InputError(
                f"{function.name!r} has min-scale {rules.min_scale} and max-scale {rules.max_scale}, "
                "one of them from the top-level knative; set both on the function",
                key="function.knative",
            )
        return rules

    def _deploy(self, function: Deployed, rules: Rules) -> None:
        backend = function.backend
        demand = self._autoscaler.measure(backend.index, rules) if rules.needs_autoscaler else None
        deadlines = self._routes.deadlines(rules.timeout)
        stream_timeouts = StreamTimeouts(rules.timeout, rules.timeout_seconds, rules.idle_timeout)
        revision = Revision(self._activators, backend, rules.concurrency, deadlines, stream_timeouts, demand)
        self._routes.revisions.append(revision)
        deployment = Deployment(
            self._gateway,
            function,
            rules,
            revision,
            self._settings.probe_frequency,
            self._probe_phases,
            self._desired,
        )
        self._deployments.append(deployment)
        if demand is not None:
            self._autoscaler.manage(deployment, demand)

    def _see_activators(self) -> None:
        for deployment in self._deployments:
            deployment.routing.choose_activators()
            deployment.reroute()
