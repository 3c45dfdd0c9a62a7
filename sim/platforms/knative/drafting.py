"""Turns Knative's manifests into an experiment's settings."""

from sim.importers.documents import object_at
from sim.importers.manifests.draft import Draft, Reader, Section
from sim.importers.manifests.gateways import move_gateway_resources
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
    prepare_for_hpa,
)
from sim.platforms.knative import fields
from sim.platforms.knative.kserve import drafting as kserve
from sim.platforms.knative.kserve.manifests import KIND as INFERENCE_SERVICE
from sim.platforms.knative.manifests import REVISION_KINDS, template_of
from sim.platforms.knative.revision_drafting import add_revision
from sim.schema.platforms.knative import KnativeRevision
from sim.schema.proxy import GATEWAYS

_SIDECAR_DEFAULTS = {"cpu.limit": "1000m", "memory.request": "400Mi", "memory.limit": "800Mi"}
"""What the feature `queueproxy.resource-defaults` gives it (pkg/deployment/config.go)."""
_ACTIVATOR_TERMINATION = (45, 555)
_CONFIG_KEYS = [
    "ingress-class",
    *(key for keys in fields.CONFIG_KEYS.values() for key in keys),
    *(key for keys in fields.DEFAULT_RESOURCES.values() for key in keys.values()),
]


def add(draft: Draft, manifests: list[Manifest]) -> None:
    draft.system.given["proxy.cpu.request"] = "300m"  # every Knative model has it, and an HPA needs it
    draft.system.given["function.cpu.request"] = 1  # a default class of `hpa` is checked for each function
    # The operator undoes whatever differs from its KnativeServing, so that is read last.
    manifests = sorted(manifests, key=lambda each: each.document.get("kind") == "KnativeServing")
    services = [
        (draft.read(each), draft.add_function(each.name, each))
        for each in manifests
        if each.kind in REVISION_KINDS
    ]
    models = [
        (draft.read(each), kserve.add_functions(draft, each))
        for each in manifests
        if each.kind == INFERENCE_SERVICE and kserve.is_simulated(draft, each, manifests)
    ]
    if not draft.functions:
        draft.add_function(None)
    for manifest in sorted(manifests, key=lambda each: each.name != "config-features"):
        if manifest.kind == "ConfigMap" and manifest.name in fields.CONFIG_KEYS:
            _add_config(draft, draft.read(manifest))
    if not (services or models) and str(draft.system.get("knative.class")).startswith("hpa"):
        prepare_for_hpa(draft.functions[0])
    for reader, function in services:
        _add_service(draft, reader, function)
    for reader, components in models:
        kserve.add(draft, reader, components)
    for manifest in manifests:
        if manifest.kind == "Deployment":
            _add_activator(draft, draft.read(manifest))
    add_proxy_hpas(draft, manifests)
    for manifest in manifests:
        if manifest.kind == "KnativeServing":
            _add_operator(draft, draft.read(manifest))
    for section in (draft.system, *draft.functions):
        if settings := section.parsed().knative:
            section.mark_without_effect(settings.unused(), "knative.")


def _add_service(draft: Draft, reader: Reader, function: Section) -> None:
    manifest = reader.manifest
    add_revision(draft, reader, function)
    if manifest.kind == "Service":
        reader.move("traffic", function, "knative.traffic")
        _move_ingress_class(draft, reader, "ingress.class")
    pod = object_at(template_of(manifest.document), "spec")
    add_container(draft, function, manifest, pod, main_container(pod))


def _move_ingress_class(draft: Draft, reader: Reader, name: str) -> None:
    """A Service's class overrides the cluster's. One run has one gateway, so the first Service decides."""
    if name not in reader.left:
        return
    kind, system = str(reader.left[name]).partition(".")[0], draft.system
    chosen_by = system.stated_in.get("ingress.kind")
    if kind not in GATEWAYS:
        draft.warn(reader.manifest, f"the ingress {kind} is not simulated, so Kourier stands in")
        kind = "kourier"
    if chosen_by and chosen_by.kind == "Service" and system.get("ingress.kind") != kind:
        reader.refuse(f"all Services are simulated behind the ingress of {chosen_by.label}", name)
    reader.move(name, system, "ingress.kind", kind)


def _add_operator(draft: Draft, reader: Reader) -> None:
    system, manifest = draft.system, reader.manifest
    _add_activator(draft, reader)
    for name in fields.CONFIG_KEYS:
        system.cover(manifest, _keys_of(name).values())
    if "ingress.kind" not in system and len(enabled := reader.left.get("ingress", ())) == 1:
        reader.left["ingress"] = enabled[0]
        _move_ingress_class(draft, reader, "ingress")
    reader.drop("ingress")
    if system.get("ingress.kind") in (None, "kourier"):
        move_gateway_resources(draft, reader, "kourier.resources")
        if reader.move("kourier.replicas", system, "ingress.replicas"):
            replicas = system.get("ingress.replicas")
            system.state("ingress.hpa.maxReplicas", replicas + fields.KOURIER_HPA_RANGE, manifest)
            system.state("ingress.hpa.minReplicas", replicas, manifest)
    else:
        reader.drop("kourier")


def _keys_of(config_map: str) -> dict[str, str]:
    return {name: f"knative.{KnativeRevision.canonical_key(name)}" for name in fields.CONFIG_KEYS[config_map]}


def _add_config(draft: Draft, reader: Reader) -> None:
    manifest, config_map = reader.manifest, str(reader.manifest.name)
    for old, new in fields.LEGACY_CONFIG_KEYS.get(config_map, {}).items():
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
    if config_map == "config-network":
        _move_ingress_class(draft, reader, "ingress-class")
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
