"""The edits of Knative's ConfigMaps and activator, or of the KnativeServing that manages them."""

from dataclasses import replace

from pydantic import JsonValue

from sim.importers.documents import list_at, object_at
from sim.importers.manifests.gateway_names import INSTALLED
from sim.importers.manifests.manifest import Manifest
from sim.platforms.base import Changes
from sim.platforms.change import Change
from sim.platforms.deployment import (
    HPA_KEYS,
    DeploymentEditor,
    amounts,
    as_text,
    changed_amounts,
    set_amounts,
    set_variable,
    threads,
)
from sim.platforms.edits import Edit, Entry
from sim.platforms.gateway_patches import SCALE_KEYS, changed_gateway_amounts, patch_gateway
from sim.platforms.knative import fields, webhook
from sim.platforms.knative.control.rules import Rules
from sim.platforms.knative.kserve.manifests import KIND as INFERENCE_SERVICE
from sim.platforms.knative.kserve.patches import ComponentEditor
from sim.platforms.knative.manifests import workload_override
from sim.platforms.knative.service_patches import ServiceEditor
from sim.schema.experiment import Experiment
from sim.schema.platforms.knative import KnativeRevision
from sim.schema.proxy import GATEWAYS, Ingress

_NAMESPACE = "knative-serving"
_CONFIG_MAP_OF = {
    key: config_map
    for config_map, names in fields.CONFIG_KEYS.items()
    for key in names
    if KnativeRevision.canonical_key(key) not in ("class", *fields.REVISION_FIELDS)
}
"""The keys that act through a ConfigMap. Each has the same name there as under `knative`."""
_CLUSTER_WIDE = "This applies to every Knative Service of the cluster."


def patch(change: Change) -> None:
    """The ConfigMaps come first, because they decide what the webhook admits of a Service."""
    operator = change.manifest(None, "KnativeServing")
    for key, config_map in _CONFIG_MAP_OF.items():
        _patch_config(change, operator, config_map, key)
    if operator:
        _patch_operator(change, operator)
    else:
        activator = DeploymentEditor(change, None, "activator", _namespace(change))
        activator.patch_container(fields.ACTIVATOR_VARIABLES)
        activator.patch_scale(change.after.proxy.replicas, is_hpa_installed=True)
    gateway = change.after.gateway
    if operator and gateway and gateway.kind == "kourier":
        _patch_operator_gateway(change, operator, gateway)
    else:
        patch_gateway(change)
    for function in change.after.functions:
        if function.name in change.keys or None in change.keys:
            model = change.manifest(function, INFERENCE_SERVICE)
            (ComponentEditor(change, function, model) if model else ServiceEditor(change, function)).patch()


def implied_settings(base: Experiment, manifests: list[Manifest], key: str, value: JsonValue) -> Changes:
    """What has to change with a key for its value to take effect."""
    varied = base.plan.vary if base.plan else {}
    kinds, (owner, _, rest) = {each.kind for each in manifests}, key.partition(".")
    managed = {"proxy": fields.ACTIVATOR_HPA_RANGE}
    managed |= (
        {"ingress": fields.KOURIER_HPA_RANGE} if base.gateway and base.gateway.kind == "kourier" else {}
    )
    if owner in managed and rest in ("replicas", "hpa.minReplicas") and isinstance(value, int):
        if "KnativeServing" in kinds:
            return {f"{owner}.hpa.minReplicas": value, f"{owner}.hpa.maxReplicas": value + managed[owner]}
    elif key.startswith("function.") and key.endswith(".knative.timeoutSeconds"):
        cut_off = Rules.of(base.knative).response_start_timeout
        is_stated = any(
            f.knative and f.knative.response_start_timeout_seconds is not None for f in base.functions
        )
        is_raised = any(isinstance(each, int) and each > cut_off for each in varied.get(key, [value]))
        if (cut_off and is_raised and not is_stated) or INFERENCE_SERVICE in kinds:  # KServe sets both
            return {key.removesuffix("timeoutSeconds") + "responseStartTimeoutSeconds": value}
    return {}


def _namespace(change: Change) -> str:
    own = (
        each for each in change.draft.manifests if each.kind in ("ConfigMap", "Deployment", "KnativeServing")
    )
    return next((each.namespace for each in own if each.namespace), _NAMESPACE)


def _operator_edit(change: Change, operator: Manifest) -> Edit:
    name = str(object_at(operator.document, "metadata").get("name") or _NAMESPACE)
    return change.edit("KnativeServing", "knativeserving", name, replace(operator, name=name), _NAMESPACE)


def _patch_config(change: Change, operator: Manifest | None, config_map: str, key: str) -> None:
    dotted = f"knative.{key}"
    is_changed = change.take(None, dotted)
    # A function's value of a key that has no annotation can only go into the ConfigMap.
    has_annotation = key in (*fields.ANNOTATIONS, "rollout-duration")
    asking = [] if has_annotation else [f for f in change.after.functions if change.take(f, dotted)]
    if not (is_changed or asking):
        return
    value = change.value(None, dotted)
    if asking:
        wanted = [
            value if (own := change.value(each, dotted)) is None else own for each in change.after.functions
        ]
        value = wanted[0]
        if any(each != value for each in wanted):
            change.reject(asking[0], dotted, f"Knative has one value for all Services; vary {dotted} instead")
    cluster = change.after.knative or KnativeRevision()
    if problem := webhook.rejection(key, Rules.of(cluster), cluster, Rules.of(change.before.knative)):
        change.reject(None, dotted, problem)
    if operator:
        edit, short = _operator_edit(change, operator), config_map.removeprefix("config-")
        section = config_map if edit.get("spec", "config", config_map) is not None else short
        data: tuple[str, ...] = ("spec", "config", section)
    else:
        known = [each for each in change.draft.manifests if each.label == f"ConfigMap {config_map}"]
        manifest = known[-1] if known else None
        edit, data = (
            change.edit("ConfigMap", "configmap", config_map, manifest, _namespace(change)),
            ("data",),
        )
    if key == "rollout-duration" and value is not None:
        value = Rules.of(cluster).rollout_duration  # this ConfigMap takes bare seconds
    edit.set((*data, key), as_text(value))
    for old, new in fields.LEGACY_CONFIG_KEYS.get(config_map, {}).items():
        if new == key and edit.get(*data, old) is not None:
            edit.set((*data, old), None)
    edit.notes.append(_CLUSTER_WIDE)


def _patch_operator(change: Change, operator: Manifest) -> None:
    """The operator undoes any direct edit of the activator (pkg/reconciler/common/ in knative/operator)."""
    edit, proxy = _operator_edit(change, operator), change.after.proxy
    spec = object_at(edit.document, "spec")
    section, override = workload_override(spec, "activator")
    workload, container = ("spec", section, Entry("activator")), Entry("activator", "container")
    changed = changed_amounts(change, None, "proxy.", change.before.proxy, proxy)
    for key in (key for key, amount in changed.items() if amount is None):
        change.reject(
            None, f"proxy.{key}", "the operator can change the activator's resources, but not remove one"
        )
    if changed and list_at(spec, "resources") and not list_at(override, "resources"):
        changed = amounts(proxy)  # the workload's own resources hide those under spec.resources
    set_amounts(edit, (*workload, "resources", container), changed)
    variables = (*workload, "env", container, "envVars")
    if change.take(None, "proxy.cpu.cores"):
        set_variable(edit, variables, "GOMAXPROCS", threads(proxy))
    for key in change.take(None, *fields.ACTIVATOR_VARIABLES):
        set_variable(edit, variables, fields.ACTIVATOR_VARIABLES[key], change.value(None, key))
    if taken := change.take(None, "proxy.replicas", *(f"proxy.{key}" for key in HPA_KEYS)):
        hpa, fixed = proxy.hpa, (fields.ACTIVATOR_HPA_RANGE, fields.ACTIVATOR_HPA_TARGET, None)
        if hpa and (hpa.max_replicas - hpa.min_replicas, hpa.cpu_utilization, hpa.behavior) == fixed:
            edit.set((*workload, "replicas"), hpa.min_replicas)
        else:
            problem = "the operator can set only the minimum of the activator's HPA; vary proxy.replicas"
            change.reject(None, taken[0], problem)


def _patch_operator_gateway(change: Change, operator: Manifest, gateway: Ingress) -> None:
    edit, kourier = _operator_edit(change, operator), INSTALLED["kourier"]
    section, _ = workload_override(object_at(edit.document, "spec"), kourier.deployment)
    workload = ("spec", section, Entry(kourier.deployment))
    resources = (*workload, "resources", Entry(kourier.container, "container"))
    set_amounts(edit, resources, changed_gateway_amounts(change))
    if taken := change.take(None, *SCALE_KEYS):
        hpa, fixed = gateway.hpa, (fields.KOURIER_HPA_RANGE, GATEWAYS["kourier"].cpu_utilization, None)
        if hpa and (hpa.max_replicas - hpa.min_replicas, hpa.cpu_utilization, hpa.behavior) == fixed:
            edit.set((*workload, "replicas"), hpa.min_replicas)
        else:
            problem = "the operator can set only the minimum of the gateway's HPA; vary ingress.replicas"
            change.reject(None, taken[0], problem)
