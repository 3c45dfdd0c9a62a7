"""The settings of an ingress gateway, from its Deployment and its HPA."""

from sim.importers.manifests.draft import RESOURCES, Draft, Reader
from sim.importers.manifests.gateway_names import KIND_OF_DEPLOYMENT
from sim.importers.manifests.manifest import Manifest
from sim.schema.proxy import GATEWAYS, GatewayKind

RESOURCE_KEYS = ("cpu.request", "cpu.limit", "memory.request")


def kind_of(manifest: Manifest) -> GatewayKind:
    """The kind of gateway that a Deployment runs, or that an HPA scales."""
    return KIND_OF_DEPLOYMENT[str(manifest.settings.get("target", manifest.name)).rpartition("/")[2]]


def add_gateway(draft: Draft, manifests: list[Manifest]) -> None:
    """The first gateway among the manifests is the one in use, unless the platform's own objects name one."""
    for manifest in sorted(manifests, key=lambda each: each.kind != "Deployment"):
        kind, in_use = kind_of(manifest), draft.system.get("ingress.kind")
        if in_use not in (None, kind):
            draft.ignored.append(f"{manifest.label}: the ingress in use is {in_use}")
            continue
        draft.system.state("ingress.kind", kind, draft.system.stated_in.get("ingress.kind", manifest))
        reader = draft.read(manifest)
        if manifest.kind != "Deployment":
            _move_hpa(draft, reader)
            continue
        move_gateway_resources(draft, reader, "resources")
        if reader.move("replicas", draft.system, "ingress.replicas"):  # the installed HPA goes on from there
            most = max(GATEWAYS[kind].max_replicas, draft.system.get("ingress.replicas"))
            draft.system.state("ingress.hpa.maxReplicas", most, manifest)


def move_gateway_resources(draft: Draft, reader: Reader, prefix: str) -> None:
    for key in RESOURCE_KEYS:
        reader.move(".".join((prefix, *RESOURCES[key])), draft.system, f"ingress.{key}")


def _move_hpa(draft: Draft, reader: Reader) -> None:
    system = draft.system
    reader.drop("target")
    reader.refuse("only the CPU metric is simulated", "otherMetrics")
    reader.left = {"minReplicas": 1, "cpuUtilization": 80} | reader.left
    for key in ("maxReplicas", "minReplicas", "cpuUtilization"):
        reader.move(key, system, f"ingress.hpa.{key}")
    reader.move("behavior", system, "ingress.hpa.behavior", reader.settings.get("behavior"))
    system.state("ingress.replicas", system.get("ingress.hpa.minReplicas") or 1, reader.manifest)
