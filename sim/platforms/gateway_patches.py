"""The edits of an ingress gateway's Deployment and HPA."""

from sim.importers.manifests.gateway_names import INSTALLED
from sim.importers.manifests.gateways import RESOURCE_KEYS
from sim.platforms.change import Change
from sim.platforms.deployment import HPA_KEYS, Amounts, behavior_field, cpu_metrics, set_amounts
from sim.platforms.edits import Entry
from sim.schema.units import format_cpu, format_memory

SCALE_KEYS = ("ingress.replicas", *(f"ingress.{key}" for key in HPA_KEYS))


def patch_gateway(change: Change) -> None:
    """Both kinds come with an HPA, so a fixed number of gateways goes into its bounds."""
    gateway = change.after.gateway
    if not (gateway and gateway.kind):
        return
    installed, hpa = INSTALLED[gateway.kind], gateway.hpa
    known = {each.kind: each for each in change.draft.manifests if each.tool == "gateway"}
    namespace = next((each.namespace for each in known.values() if each.namespace), installed.namespace)
    if changed := changed_gateway_amounts(change):
        kind = "Deployment"
        edit = change.edit(kind, "deployment", installed.deployment, known.get(kind), namespace, "strategic")
        container = ("spec", "template", "spec", "containers", Entry(installed.container))
        set_amounts(edit, (*container, "resources"), changed)
    if taken := change.take(None, *SCALE_KEYS):
        kind = "HorizontalPodAutoscaler"
        edit = change.edit(kind, "hpa", installed.deployment, known.get(kind), namespace)
        edit.set(("spec", "minReplicas"), hpa.min_replicas if hpa else gateway.replicas)
        edit.set(("spec", "maxReplicas"), hpa.max_replicas if hpa else gateway.replicas)
        if hpa and "ingress.hpa.cpuUtilization" in taken:
            edit.set(("spec", "metrics"), cpu_metrics(edit.get("spec", "metrics"), hpa.cpu_utilization))
        if hpa and "ingress.hpa.behavior" in taken:
            edit.set(("spec", "behavior"), behavior_field(hpa.behavior))


def changed_gateway_amounts(change: Change) -> Amounts:
    """Takes the gateway's requests and limit. If one changes all are given, since each follows the others."""
    gateway = change.after.gateway
    if not (gateway and (taken := change.take(None, *(f"ingress.{key}" for key in RESOURCE_KEYS)))):
        return {}
    cpu, memory = gateway.cpu, gateway.memory.request
    if cpu.limit and (cpu.request or 0) > cpu.limit:
        change.reject(None, taken[0], "Kubernetes rejects a request above the limit; vary both")
    return {
        "cpu.request": format_cpu(cpu.request) if cpu.request else None,
        "cpu.limit": format_cpu(cpu.limit) if cpu.limit else None,
        "memory.request": format_memory(memory) if memory else None,
    }
