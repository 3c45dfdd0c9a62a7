"""The plugin of a plain Go reverse proxy."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sim.platforms.base import Changes, Plugin
from sim.schema.experiment import Experiment
from sim.schema.function import Function

if TYPE_CHECKING:
    from sim.control.core.world import World
    from sim.control.platform import Platform
    from sim.importers.documents import Object
    from sim.importers.manifests.draft import Draft
    from sim.importers.manifests.manifest import Manifest
    from sim.platforms.change import Change


class GoProxyPlugin(Plugin):
    proxy_deployment = "proxy"
    scales_from_zero = False

    def build(self, world: World) -> Platform:
        from sim.platforms.go_proxy.platform import GoProxy

        return GoProxy(world)

    def unused(self, experiment: Experiment) -> Iterator[tuple[str, str]]:
        yield from ()

    def fixed_pods(self, experiment: Experiment, function: Function) -> int | None:
        return None if function.hpa else 1 if function.pods is None else function.pods

    def warm_pool(self, experiment: Experiment) -> list[tuple[Function, int]]:
        return []

    def relief(self, experiment: Experiment) -> dict[str, Changes]:
        return {}

    def patch(self, change: Change) -> None:
        from sim.platforms.deployment import DeploymentEditor
        from sim.platforms.gateway_patches import patch_gateway

        patch_gateway(change)
        proxy = DeploymentEditor(change, None, "proxy")
        proxy.patch_container({})
        proxy.patch_scale(change.after.proxy.replicas)
        for function in change.after.functions:
            deployment = DeploymentEditor(change, function, function.name)
            deployment.patch_container({})
            deployment.patch_scale(1 if function.pods is None else function.pods)

    def model_for(self, manifests: list[Manifest]) -> str:
        return "go-proxy"

    def read_manifest(self, document: Object) -> Iterator[Manifest]:
        yield from ()

    def add_to_draft(self, draft: Draft, manifests: list[Manifest]) -> None:
        from sim.platforms.go_proxy.drafting import add

        add(draft, manifests)


PLUGIN = GoProxyPlugin()
