"""What the rest of routersim needs to know of a platform."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pydantic import JsonValue

from sim.platforms.scaling import Demand, Scaling, function_hpa_scaling

if TYPE_CHECKING:
    from sim.control.core.world import World
    from sim.control.platform import Platform
    from sim.importers.documents import Object
    from sim.importers.manifests.draft import Draft
    from sim.importers.manifests.manifest import Manifest
    from sim.importers.prometheus.telemetry import Telemetry, Workload
    from sim.importers.reports import Run
    from sim.platforms.change import Change
    from sim.schema.experiment import Experiment
    from sim.schema.function import Function

Changes = dict[str, JsonValue]
"""Values by dotted key."""


class Plugin(ABC):
    """A platform. Subclasses import their control plane and importers inside the methods that need them."""

    proxy_deployment: str | None
    """The name of the Deployment of its router or activator."""
    scales_from_zero: bool
    """Whether the platform starts pods on demand, so that requests can meet a cold start."""
    cold_start_key: str | None = None
    """The setting of a function that calibration fits to a burst of cold starts."""

    # Simulating

    @abstractmethod
    def build(self, world: World) -> Platform:
        """The platform's control plane and routes, for one run."""

    @abstractmethod
    def unused(self, experiment: Experiment) -> Iterator[tuple[str, str]]:
        """Each dotted key that has no effect on this platform, with the reason."""

    # Calibrating

    def as_tested(self, function: Function, pods: int | None, in_flight: float) -> Changes:
        """A function's settings during a warm load test: on exactly `pods`, or on enough for `in_flight`."""
        return {} if pods is None else {"pods": pods, "hpa": None}

    def without_sidecar(self) -> Changes:
        """A function's settings during a test that went straight to its application's port."""
        return {}

    # Planning

    @abstractmethod
    def fixed_pods(self, experiment: Experiment, function: Function) -> int | None:
        """The number of pods of each copy of the function, or None if something scales them."""

    def pod_ceiling(self, experiment: Experiment, function: Function) -> tuple[str, int] | None:
        """The setting that bounds the function's pods, and its value, even if it leaves no room to scale."""
        return ("hpa.maxReplicas", function.hpa.max_replicas) if function.hpa else None

    def with_defaults(self, experiment: Experiment, function: Function) -> Function:
        """The function with the values in effect for those settings that the platform fills in."""
        return function

    def scaling(self, experiment: Experiment, function: Function, demand: Demand) -> Scaling | None:
        """How the pods of one copy of the function follow a constant demand; None if nothing scales them."""
        return function_hpa_scaling(function, function.hpa, demand, "hpa.maxReplicas")

    def rollout_seconds(self, experiment: Experiment, function: Function, pods: int, start_s: float) -> float:
        """About how long a new revision takes to replace so many pods, each of which starts in `start_s`."""
        surge, unavailable = function.rollout.max_surge, function.rollout.max_unavailable
        at_once = math.ceil(pods / 4) if surge is None else surge
        at_once += pods // 4 if unavailable is None else unavailable
        return math.ceil(pods / max(at_once, 1)) * start_s

    def function_groups(self, experiment: Experiment) -> dict[str, list[str]]:
        """The names of the functions that share a section of settings, by that section's dotted key."""
        return {}

    @abstractmethod
    def warm_pool(self, experiment: Experiment) -> list[tuple[Function, int]]:
        """The functions whose pods come from a pool of generic ones, each with that pool's size."""

    @abstractmethod
    def relief(self, experiment: Experiment) -> dict[str, Changes]:
        """The settings that take away each of the platform's own bottlenecks."""

    def remedies_for_collapse(self) -> list[Changes]:
        """Settings of the platform's own that may keep a hiccup from becoming a lasting overload."""
        return []

    @abstractmethod
    def patch(self, change: Change) -> None:
        """Edits the objects that hold the changed keys, and rejects the values that upstream would."""

    def implied_settings(
        self, base: Experiment, manifests: list[Manifest], key: str, value: JsonValue
    ) -> Changes:
        """The settings that a plan must change along with a varied one, for that one to take effect."""
        return {}

    # Importing

    @abstractmethod
    def model_for(self, manifests: list[Manifest]) -> str:
        """The bundled model of the release that the manifests are for, or else of the latest."""

    @abstractmethod
    def read_manifest(self, document: Object) -> Iterator[Manifest]:
        """The platform's own objects in one YAML document."""

    @abstractmethod
    def add_to_draft(self, draft: Draft, manifests: list[Manifest]) -> None:
        """Moves the settings of the platform's own objects into a draft."""

    def telemetry(self) -> Telemetry:
        """Its Prometheus metrics."""
        from sim.importers.prometheus.telemetry import Telemetry

        return Telemetry()

    def workload(self, manifest: Manifest, name: str | None, namespace: str | None) -> Workload:
        """How metrics name a function of this manifest, and its pods. `name` is the experiment's for it."""
        return Workload(manifest.name, namespace, (f"{manifest.name}-",), "(?:[^-]+-){0,2}$", namespace)

    def model_for_tools(self, tools: set[str]) -> str | None:
        """The model to use if one of these load generators is the platform's own benchmark."""
        return None

    def assumed_settings(self, run: Run, kind: str | None) -> dict[str, tuple[JsonValue, str]]:
        """What the platform's own benchmark sets up for a load of this kind: each value with its reason."""
        return {}
