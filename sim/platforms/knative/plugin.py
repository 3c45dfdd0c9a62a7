"""Knative's plugin."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pydantic import JsonValue

from sim.platforms.base import Changes, Plugin
from sim.platforms.knative.control.rules import Rules
from sim.platforms.knative.scaling import kpa_scaling
from sim.platforms.scaling import Demand, Scaling
from sim.schema.experiment import Experiment
from sim.schema.function import Function
from sim.schema.platforms.knative import KnativeRevision

if TYPE_CHECKING:
    from sim.control.core.world import World
    from sim.control.platform import Platform
    from sim.importers.documents import Object
    from sim.importers.manifests.draft import Draft
    from sim.importers.manifests.manifest import Manifest
    from sim.importers.prometheus.telemetry import Telemetry, Workload
    from sim.platforms.change import Change

_MORE_CONCURRENCY = 16
_MOST_CONCURRENCY = 100_000
_LONGEST_STREAM = 3600
_NAMED_ALIKE = ("min_scale", "max_scale", "activation_scale", "scale_down_delay", "rollout_duration")
"""In a revision's settings and in its `Rules`."""


class KnativePlugin(Plugin):
    proxy_deployment = "activator"
    scales_from_zero = True

    def build(self, world: World) -> Platform:
        from sim.platforms.knative.control.platform import KnativePlatform

        return KnativePlatform(world)

    def unused(self, experiment: Experiment) -> Iterator[tuple[str, str]]:
        yield "proxy.transport.dialTimeout", "knative times its dials by its own ladder"
        knative, replicas = experiment.knative, experiment.proxy.replicas
        if sum(function.count for function in experiment.functions) > 1 or experiment.events:
            return
        rules = Rules.of(knative, experiment.functions[0].knative)
        has_subset = not (knative and knative.activator == "july-2019")
        if experiment.proxy.hpa or not rules.max_scale or rules.custom or not has_subset:
            return
        if replicas > (used := rules.activators(rules.max_scale)):
            yield (
                "proxy.replicas",
                f"Knative puts at most {used} activators in this revision's path, however many run; "
                f"to use all {replicas}, {rules.how_to_use(replicas, rules.max_scale)}",
            )

    def as_tested(self, function: Function, pods: int | None, in_flight: float) -> Changes:
        if pods is None:
            return {"pods": function.pods or max(1, Rules.of(None, function.knative).min_scale)}
        return {
            "pods": pods,
            "knative.min-scale": pods,
            "knative.max-scale": pods,
            "knative.activation-scale": None,
        }

    def without_sidecar(self) -> Changes:
        return {"knative.containerConcurrency": 0}

    def fixed_pods(self, experiment: Experiment, function: Function) -> int | None:
        rules = Rules.of(experiment.knative, function.knative)
        return rules.max_scale if rules.is_fixed else None

    def pod_ceiling(self, experiment: Experiment, function: Function) -> tuple[str, int] | None:
        pods = Rules.of(experiment.knative, function.knative).max_scale
        return ("knative.max-scale", pods) if pods else None

    def with_defaults(self, experiment: Experiment, function: Function) -> Function:
        rules = Rules.of(experiment.knative, function.knative)
        in_effect = {name: getattr(rules, name) for name in _NAMED_ALIKE}
        in_effect["container_concurrency"] = rules.concurrency
        in_effect["target_burst_capacity"] = rules.burst_capacity
        revision = (function.knative or KnativeRevision()).model_copy(update=in_effect)
        return function.model_copy(update={"knative": revision})

    def scaling(self, experiment: Experiment, function: Function, demand: Demand) -> Scaling | None:
        return kpa_scaling(Rules.of(experiment.knative, function.knative), function, demand)

    def rollout_seconds(self, experiment: Experiment, function: Function, pods: int, start_s: float) -> float:
        # Its first pods start before it gets traffic, and the rest only once the autoscaler has seen that.
        return 2 * start_s + Rules.of(experiment.knative, function.knative).rollout_duration

    def warm_pool(self, experiment: Experiment) -> list[tuple[Function, int]]:
        return []

    def relief(self, experiment: Experiment) -> dict[str, Changes]:
        def more_slots(function: Function) -> int:
            slots = Rules.of(experiment.knative, function.knative).concurrency
            return min(slots * _MORE_CONCURRENCY, _MOST_CONCURRENCY)

        return {
            "timeout": {
                experiment.key_of(function, f"knative.{key}"): seconds
                for function in experiment.functions
                if function.stream
                for key, seconds in (("timeoutSeconds", _LONGEST_STREAM), ("idleTimeoutSeconds", 0))
            },
            "activator-slice": {"knative.routing": "cluster-ip"},
            "pod-concurrency": {
                experiment.key_of(function, "knative.containerConcurrency"): more_slots(function)
                for function in experiment.functions
            },
        }

    def patch(self, change: Change) -> None:
        from sim.platforms.knative.patches import patch

        patch(change)

    def implied_settings(
        self, base: Experiment, manifests: list[Manifest], key: str, value: JsonValue
    ) -> Changes:
        from sim.platforms.knative.patches import implied_settings

        return implied_settings(base, manifests, key, value)

    def model_for(self, manifests: list[Manifest]) -> str:
        return "knative-1.23"

    def read_manifest(self, document: Object) -> Iterator[Manifest]:
        from sim.platforms.knative import manifests
        from sim.platforms.knative.kserve import manifests as kserve

        yield from manifests.read(document)
        yield from kserve.read(document)

    def add_to_draft(self, draft: Draft, manifests: list[Manifest]) -> None:
        from sim.platforms.knative.drafting import add

        add(draft, manifests)

    def telemetry(self) -> Telemetry:
        from sim.platforms.knative.telemetry import TELEMETRY

        return TELEMETRY

    def workload(self, manifest: Manifest, name: str | None, namespace: str | None) -> Workload:
        from sim.platforms.knative.telemetry import workload

        return workload(manifest, name, namespace)


PLUGIN = KnativePlugin()
