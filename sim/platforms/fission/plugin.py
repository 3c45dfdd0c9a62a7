"""Fission's plugin."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pydantic import JsonValue

from sim.platforms.base import Changes, Plugin
from sim.platforms.fission.scaling import executor_scaling
from sim.platforms.scaling import Demand, Scaling
from sim.schema import limits
from sim.schema.experiment import Experiment
from sim.schema.function import Function
from sim.schema.platforms.fission import FissionFunction
from sim.schema.platforms.fission_rules import by_environment

if TYPE_CHECKING:
    from sim.control.core.world import World
    from sim.control.platform import Platform
    from sim.importers.documents import Object
    from sim.importers.manifests.draft import Draft
    from sim.importers.manifests.manifest import Manifest
    from sim.importers.prometheus.telemetry import Telemetry, Workload
    from sim.importers.reports import Run
    from sim.platforms.change import Change

_LARGER_POOL = 16


class FissionPlugin(Plugin):
    proxy_deployment = "router"
    scales_from_zero = True
    cold_start_key = "fission.specializationTime"

    def build(self, world: World) -> Platform:
        from sim.platforms.fission.control.platform import FissionPlatform

        return FissionPlatform(world)

    def unused(self, experiment: Experiment) -> Iterator[tuple[str, str]]:
        yield "proxy.transport.dialTimeout", "fission times its dials by its own ladder"

    def as_tested(self, function: Function, pods: int | None, in_flight: float) -> Changes:
        settings = function.fission or FissionFunction()
        if settings.executor != "poolmgr" and pods is not None:
            return {"pods": pods, "hpa": None, "fission.minScale": pods, "fission.maxScale": pods}
        if pods is not None or function.pods is not None:
            return {"pods": pods or function.pods}
        if settings.executor != "poolmgr":
            return {"pods": max(1, settings.min_scale or 0)}
        return {"pods": min(max(1, math.ceil(in_flight / settings.requests_per_pod)), settings.concurrency)}

    def fixed_pods(self, experiment: Experiment, function: Function) -> int | None:
        return None

    def pod_ceiling(self, experiment: Experiment, function: Function) -> tuple[str, int] | None:
        settings = function.fission or FissionFunction()
        if function.hpa or settings.executor == "poolmgr":
            return super().pod_ceiling(experiment, function)
        return "fission.maxScale", max(1, settings.min_scale or 0, settings.max_scale or 0)

    def scaling(self, experiment: Experiment, function: Function, demand: Demand) -> Scaling | None:
        return executor_scaling(experiment, function, demand)

    def function_groups(self, experiment: Experiment) -> dict[str, list[str]]:
        groups = by_environment(experiment.functions)
        return {
            f"fission.environments.{name}": [each.name for each in group] for name, group in groups.items()
        }

    def warm_pool(self, experiment: Experiment) -> list[tuple[Function, int]]:
        settings = [(function, function.fission or FissionFunction()) for function in experiment.functions]
        return [(function, own.warm_pods) for function, own in settings if own.executor == "poolmgr"]

    def relief(self, experiment: Experiment) -> dict[str, Changes]:
        largest = max((each.fission or FissionFunction()).poolsize for each in experiment.functions)
        return {
            "dial": {"fission.router.sharedTransport": True},
            "cold-start": {"function.fission.specializationTime": "0s"},
            "warm-pool": {
                "function.fission.poolsize": min(max(largest, 3) * _LARGER_POOL, limits.PODS),
                "function.fission.environmentVersion": 3,
                **(
                    {"fission.environments": None}
                    if experiment.fission and experiment.fission.environments
                    else {}
                ),
            },
            "timeout": {
                experiment.key_of(function, "fission.streaming"): {"maxDurationSeconds": 0}
                for function in experiment.functions
                if function.stream
            },
            "untap-leak": {"fission.router.untapLeak": False},
            "kube-client": {"fission.executor.kubeClient": None},
            "executor": {
                "fission.executor.cacheTime": "0s",
                "fission.router.rpc.time": "0s",
                "fission.executor.cpu.perRequest": "0s",
            },
            "concurrency-cap": {
                "function.fission.concurrency": limits.PODS,
                "fission.executor.maxPendingSpecializations": 0,
            },
        }

    def remedies_for_collapse(self) -> list[Changes]:
        return [{"fission.router.roundTrip.timeout": "5s"}]

    def patch(self, change: Change) -> None:
        from sim.platforms.fission.patches import patch

        patch(change)

    def model_for(self, manifests: list[Manifest]) -> str:
        from sim.platforms.fission import chart

        return chart.model_of(chart.installed_release(None, manifests))

    def read_manifest(self, document: Object) -> Iterator[Manifest]:
        from sim.platforms.fission.manifests import read

        return read(document)

    def add_to_draft(self, draft: Draft, manifests: list[Manifest]) -> None:
        from sim.platforms.fission.drafting import add

        add(draft, manifests)

    def telemetry(self) -> Telemetry:
        from sim.platforms.fission.telemetry import TELEMETRY

        return TELEMETRY

    def workload(self, manifest: Manifest, name: str | None, namespace: str | None) -> Workload:
        from sim.platforms.fission.telemetry import workload

        return workload(manifest, namespace)

    def model_for_tools(self, tools: set[str]) -> str | None:
        return "fission-main" if "fission-benchmark" in tools else None

    def assumed_settings(self, run: Run, kind: str | None) -> dict[str, tuple[JsonValue, str]]:
        from sim.platforms.fission.drafting import benchmark_settings

        settings = benchmark_settings(run, kind) if run.tool == "fission-benchmark" else {}
        return {
            f"function.fission.{key}": (value, "as the benchmark sets it up")
            for key, value in settings.items()
        }


PLUGIN = FissionPlugin()
