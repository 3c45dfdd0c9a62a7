"""Knative Serving: activators, queue-proxy and the autoscaler."""

import math
from collections.abc import Mapping
from dataclasses import replace

from sim.control.cluster.functions import Deployed
from sim.control.cluster.hpa import HorizontalPodAutoscaler
from sim.control.cluster.revisions import RevisionPods
from sim.control.core.world import World
from sim.control.metering.measures import ratio
from sim.control.platform import Platform
from sim.engine.gauge import Gauge
from sim.path.pods.pod import Pod
from sim.path.proxy.backend import Backend
from sim.path.proxy.gateway import ClusterSpec
from sim.path.proxy.replica import Replica
from sim.path.proxy.route import Route
from sim.path.proxy.split import Split
from sim.platforms.knative.control.autoscaler import Autoscaler
from sim.platforms.knative.control.deployment import Deployment, Total, pods_at_start, termination_within
from sim.platforms.knative.control.discovery import Prober
from sim.platforms.knative.control.findings import note_moved_start, note_spare_activators, note_stranded_pods
from sim.platforms.knative.control.hpa_class import hpa_of, metric_of
from sim.platforms.knative.control.routing import Gateway
from sim.platforms.knative.control.rules import Rules
from sim.platforms.knative.control.service import Service
from sim.platforms.knative.path.revision import Activators, Revision
from sim.platforms.knative.path.routes import Routes
from sim.platforms.knative.path.timeouts import StreamTimeouts
from sim.schema.errors import InputError
from sim.schema.function import Function
from sim.schema.outcome import Metrics
from sim.schema.platforms.knative import Knative
from sim.schema.revisions import traffic_at_start


class KnativePlatform(Platform):
    def __init__(self, world: World) -> None:
        experiment = world.experiment
        self._settings = settings = experiment.knative or Knative()
        self._routes = Routes(world.clock)
        super().__init__(world, settings.ingress_balancing)
        self._activators = Activators(settings, world.streams)
        self._autoscaler = Autoscaler(world)
        self._prober = Prober(world, settings)
        self._desired = Total()
        self._deployments: list[Deployment] = []
        """Indexed by `backend.index`."""
        self._services: dict[Deployed, Service] = {}
        """By their first revision, for the functions that have several."""
        self._hpas: dict[Deployment, HorizontalPodAutoscaler[Pod]] = {}
        self._reachable = Gauge(world.clock)
        self._split_choices = world.streams.uniform("knative.split")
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
        experiment, functions = self.world.experiment, self.functions
        traffic = {each.name: traffic_at_start(experiment, each) for each in experiment.functions}
        for settings in experiment.functions:
            rules = self._rules(settings)
            note_moved_start(self.world, settings, pods_at_start(rules, settings.pods))
            for function in functions.named(settings.name):
                self._deploy(function, rules, _share_of_pods(rules, settings, traffic[settings.name][0]))
        for function in functions.named(None):
            if len(functions.revisions[function.settings.name]) > 1:
                self._start_service(function, traffic[function.settings.name])
        self.proxies.on_listing.append(self._see_activators)

    def deploy(self, function: Deployed, revision: RevisionPods, percent: int | None) -> None:
        rules = self._rules(revision.settings)
        rules = replace(rules, initial_scale=rules.pods_when_new)
        self._services[function].deploy(self._deploy(self.functions.add(revision), rules, None), percent)

    def shift_traffic(self, function: Deployed, percent: int) -> None:
        self._services[function].set_percent(percent)

    def latest(self, function: Deployed) -> Deployed:
        return self._services[function].revisions[-1].function if function in self._services else function

    def scale(self, function: Deployed, pods: int) -> None:
        deployment = self._deployments[function.backend.index]
        deployment.scale(pods)
        if deployment.revision.demand is not None:
            deployment.revision.demand.call_for_decision()

    def longest_timeout(self) -> float:
        revisions = (pods for known in self.functions.revisions.values() for pods in known)
        return max(self._rules(pods.settings).timeout for pods in revisions)

    def counters(self) -> dict[str, float]:
        return {
            "mode_switches": self._gateway.switches,
            "proxy_mode_seconds": self._gateway.proxied.area(),
            "panic_seconds": self._autoscaler.panicking.area(),
            "revision_seconds": self._reachable.area(),
        }

    def take_peaks(self) -> dict[str, float]:
        return {"desired_pods_peak": self._desired.take_peak()}

    def metrics(self, counts: Mapping[str, float], peaks: Mapping[str, float], seconds: float) -> Metrics:
        return {
            "mode_switches": counts["mode_switches"],
            "proxy_mode_ratio": ratio(counts["proxy_mode_seconds"], counts["revision_seconds"]),
            "panic_ratio": ratio(counts["panic_seconds"], counts["revision_seconds"]),
            "desired_pods_peak": peaks["desired_pods_peak"],
        }

    def queued(self) -> int:
        return self._activators.waiting

    def timeline_row(self) -> dict[str, float]:
        return {
            "desired_pods": self._desired.level,
            "panic": int(self._autoscaler.panicking.level) / int(self._reachable.level),
            "proxy_mode": int(self._gateway.proxied.level) / int(self._reachable.level),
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

    def _start_service(self, first: Deployed, traffic: tuple[int, ...]) -> None:
        revisions = [self._deployments[first.backend.index]]
        rules, known = revisions[0].rules, self.functions.revisions[first.settings.name]
        for revision, percent in zip(known[1:], traffic[1:], strict=False):
            pods = _share_of_pods(rules, first.settings, percent)
            revisions.append(self._deploy(self.functions.add(revision), rules, pods))
        split, delay = Split(self._split_choices), self._gateway.delay
        self._services[first] = Service(
            self.world, revisions, traffic, delay, split, self.rollouts, self._set_reachable
        )

    def _set_reachable(self, deployment: Deployment, is_reachable: bool) -> None:
        if is_reachable == deployment.is_reachable:
            return
        (self._reachable.up if is_reachable else self._reachable.down)()
        deployment.set_reachable(is_reachable)
        if hpa := self._hpas.get(deployment):
            hpa.update(hpa_of(deployment.function.settings, deployment.rules))
        elif demand := deployment.revision.demand:
            self._autoscaler.see_rules(deployment, demand)

    def _deploy(self, function: Deployed, rules: Rules, ready_pods: int | None) -> Deployment:
        backend, settings = function.backend, function.settings
        function.fleet.template.termination = termination_within(settings.termination, rules.timeout_seconds)
        may_be_replaced = len(self.functions.revisions[settings.name]) > 1
        is_measured = (rules.unreachable() if may_be_replaced else rules).needs_autoscaler
        demand = self._autoscaler.measure(backend.index, rules) if is_measured else None
        deadlines = self._routes.deadlines(rules.timeout)
        stream_timeouts = StreamTimeouts(rules.timeout, rules.timeout_seconds, rules.idle_timeout)
        revision = Revision(self._activators, backend, rules.concurrency, deadlines, stream_timeouts, demand)
        self._routes.revisions.append(revision)
        deployment = Deployment(
            self._gateway, function, rules, revision, self._prober, self._desired, ready_pods
        )
        self._reachable.up()
        self._deployments.append(deployment)
        if demand is not None:
            self._autoscaler.manage(deployment, demand)
        if rules.uses_hpa:
            env, hpa = self.world.env, hpa_of(settings, rules)
            self._hpas[deployment] = HorizontalPodAutoscaler(
                env, function.fleet, hpa, metric_of(rules), deployment.scale
            )
            env.process(self._hpas[deployment].run())
        return deployment

    def _see_activators(self) -> None:
        for deployment in self._deployments:
            deployment.routing.choose_activators()
            deployment.reroute()


def _share_of_pods(rules: Rules, function: Function, percent: int) -> int:
    """The pods that a revision with this share of the traffic starts the run with."""
    return pods_at_start(rules, None if function.pods is None else math.ceil(function.pods * percent / 100))
