"""Turns Knative's manifests into an experiment's settings."""

from sim.importers.documents import object_at
from sim.importers.manifests.draft import RESOURCES, Draft, Reader, Section
from sim.importers.manifests.kubernetes import main_container
from sim.importers.manifests.manifest import Manifest
from sim.importers.manifests.misspellings import closest
from sim.importers.manifests.workloads import (
    NO_REQUEST,
    add_container,
    add_proxy_hpas,
    has_cpu_request,
    limit_drain,
    move_proxy_deployment,
)
from sim.platforms.knative import fields
from sim.platforms.knative.manifests import REVISION_KINDS, template_of
from sim.schema.platforms.knative import KnativeRevision
from sim.schema.units import MIB, format_cpu, format_memory, parse_cpu, parse_memory

_SIDECAR_BOUNDS = {
    "cpu.request": (0.025, 0.1),
    "cpu.limit": (0.04, 0.5),
    "memory.request": (50 * MIB, 200 * MIB),
    "memory.limit": (200 * MIB, 500 * MIB),
}
"""What `resource-percentage` can give queue-proxy (pkg/reconciler/revision/resources/resourceboundary.go)."""
_SIDECAR_DEFAULTS = {"cpu.limit": "1000m", "memory.request": "400Mi", "memory.limit": "800Mi"}
"""What the feature `queueproxy.resource-defaults` gives it (pkg/deployment/config.go)."""
_ACTIVATOR_TERMINATION = (45, 555)
_CONFIG_KEYS = [
    *(key for keys in fields.CONFIG_KEYS.values() for key in keys),
    *(key for keys in fields.DEFAULT_RESOURCES.values() for key in keys.values()),
]


def add(draft: Draft, manifests: list[Manifest]) -> None:
    draft.system.given["proxy.cpu.request"] = "300m"  # every Knative model has it, and an HPA needs it
    # The operator undoes whatever differs from its KnativeServing, so that is read last.
    manifests = sorted(manifests, key=lambda each: each.document.get("kind") == "KnativeServing")
    services = [
        (draft.read(each), draft.add_function(each.name, each))
        for each in manifests
        if each.kind in REVISION_KINDS
    ]
    if not services:
        draft.add_function(None)
    for manifest in sorted(manifests, key=lambda each: each.name != "config-features"):
        if manifest.kind == "ConfigMap":
            _add_config(draft, draft.read(manifest))
    for reader, function in services:
        _add_service(draft, reader, function)
    for manifest in manifests:
        if manifest.kind == "Deployment":
            _add_activator(draft, draft.read(manifest))
    add_proxy_hpas(draft, manifests)
    for manifest in manifests:
        if manifest.kind == "KnativeServing":
            _add_activator(draft, draft.read(manifest))
            for name in fields.CONFIG_KEYS:
                draft.system.cover(manifest, _keys_of(name).values())
    for section in (draft.system, *draft.functions):
        if settings := section.parsed().knative:
            section.mark_without_effect(settings.unused(), "knative.")


def _add_service(draft: Draft, reader: Reader, function: Section) -> None:
    manifest = reader.manifest
    if str(reader.left.get("class")).startswith("hpa"):
        reason = "the HPA class is not simulated, so Knative's own autoscaler stands in"
        reader.refuse(reason, "class", "metric", "target")
    reader.move_resources("resources", function)
    _add_sidecar_percentage(reader, function)
    for key, annotation in fields.SIDECAR_ANNOTATIONS.items():
        reader.move(f"queue-sidecar.{annotation.partition('/')[2]}", function, f"sidecar.{key}")
    for key, (annotation, *_) in fields.ANNOTATIONS.items():
        reader.move(annotation.partition("/")[2], function, f"knative.{key}")
    if reader.left.get("timeoutSeconds") == 0:
        reader.drop("timeoutSeconds")  # the webhook replaces it by the default
    for name in fields.REVISION_FIELDS:
        reader.move(name, function, f"knative.{name}")
    _keep_minimum_within_maximum(draft, manifest, function)
    pod = object_at(template_of(manifest.document), "spec")
    add_container(draft, function, manifest, pod, main_container(pod))


def _add_sidecar_percentage(reader: Reader, function: Section) -> None:
    """createQueueResources in pkg/reconciler/revision/resources/queue.go."""
    name = "queue-sidecar.resource-percentage"
    percentage = reader.left.get(name)
    if not isinstance(percentage, int | float) or not 0.1 <= percentage <= 100:
        reader.refuse("not accepted (write a number from 0.1 to 100)", name)
        return
    reader.drop(name)
    for key in RESOURCES:
        if amount := function.get(key):
            is_cpu, (least, most) = key.startswith("cpu"), _SIDECAR_BOUNDS[key]
            share = (parse_cpu if is_cpu else parse_memory)(amount) * percentage / 100
            bounded = min(max(int(share * 1000 + 1e-6) / 1000, least), most)
            text = format_cpu(bounded) if is_cpu else format_memory(round(bounded))
            function.state(f"sidecar.{key}", text, reader.manifest)


def _keep_minimum_within_maximum(draft: Draft, manifest: Manifest, function: Section) -> None:
    """One bound can come from the ConfigMap and the other from the revision."""
    least, most = (
        (function if key in function else draft.system).get(key)
        for key in ("knative.min-scale", "knative.max-scale")
    )
    if isinstance(least, int) and isinstance(most, int) and 0 < most < least:
        function.state("knative.min-scale", most, manifest)
        draft.warn(manifest, f"min-scale is {least} and max-scale {most}; the maximum is taken to hold")


def _keys_of(config_map: str) -> dict[str, str]:
    return {name: f"knative.{KnativeRevision.canonical_key(name)}" for name in fields.CONFIG_KEYS[config_map]}


def _add_config(draft: Draft, reader: Reader) -> None:
    manifest, config_map = reader.manifest, str(reader.manifest.name)
    for old, new in fields.LEGACY_CONFIG_KEYS.items() if config_map == "config-deployment" else ():
        if old in reader.left:
            reader.left.setdefault(new, reader.left.pop(old))
    if config_map == "config-features":
        if str(reader.left.pop("queueproxy.resource-defaults", "")).lower() == "enabled":
            for function in draft.functions:
                for key, amount in _SIDECAR_DEFAULTS.items():
                    function.state(f"sidecar.{key}", amount, manifest)
        return
    for key, name in fields.DEFAULT_RESOURCES.get(config_map, {}).items():
        for function in draft.functions if name in reader.left else ():
            if name in reader.left and (problem := function.state(key, reader.left[name], manifest)):
                reader.refuse(problem, name)
        reader.drop(name)
    for name, key in _keys_of(config_map).items():
        reader.move(name, draft.system, key)
    for name in list(reader.left):
        if config_map == "config-autoscaler" or closest(name, _CONFIG_KEYS):
            reader.refuse("Knative does not read this key from this ConfigMap", name)


def _add_activator(draft: Draft, reader: Reader) -> None:
    system, manifest = draft.system, reader.manifest
    move_proxy_deployment(reader, "", draft)
    for key, variable in fields.ACTIVATOR_VARIABLES.items():
        reader.move(f"env.{variable}", system, key)
    limit_drain(reader, "terminationGracePeriodSeconds", system, *_ACTIVATOR_TERMINATION)
    replicas = system.get("proxy.replicas") or 1
    if not has_cpu_request(system, "proxy."):
        system.state("proxy.hpa", None, manifest)
        draft.warn(manifest, NO_REQUEST)
    elif manifest.kind == "KnativeServing":
        _state_installed_hpa(system, manifest, replicas, replicas + fields.ACTIVATOR_HPA_RANGE)
    elif "replicas" in manifest.settings:  # unlike an experiment's number, this does not switch the HPA off
        _state_installed_hpa(system, manifest, 1, max(replicas, 1 + fields.ACTIVATOR_HPA_RANGE))


def _state_installed_hpa(system: Section, manifest: Manifest, fewest: int, most: int) -> None:
    hpa = {"maxReplicas": most, "minReplicas": fewest, "cpuUtilization": fields.ACTIVATOR_HPA_TARGET}
    for key, value in hpa.items():
        system.state(f"proxy.hpa.{key}", value, manifest)
