"""Turns a revision's annotations, fields and resources into a function's settings."""

from collections.abc import Mapping

from sim.importers.manifests.draft import RESOURCES, Draft, Reader, Section
from sim.importers.manifests.manifest import Manifest
from sim.importers.manifests.workloads import NO_REQUEST, prepare_for_hpa
from sim.platforms.knative import fields
from sim.schema.platforms.knative import METRICS_OF_CLASS
from sim.schema.units import MIB, format_cpu, format_memory, parse_cpu, parse_memory

_SIDECAR_BOUNDS = {
    "cpu.request": (0.025, 0.1),
    "cpu.limit": (0.04, 0.5),
    "memory.request": (50 * MIB, 200 * MIB),
    "memory.limit": (200 * MIB, 500 * MIB),
}
"""What `resource-percentage` can give queue-proxy (pkg/reconciler/revision/resources/resourceboundary.go)."""
_NAMES = {key: names[0].partition("/")[2] for key, names in fields.ANNOTATIONS.items()} | {
    key: key for key in (*fields.REVISION_FIELDS, "rollout-duration")
}
"""The name in a manifest's settings of each key under `knative`."""


def add_revision(
    draft: Draft, reader: Reader, function: Section, prefix: str = "", renamed: Mapping[str, str] = {}
) -> None:
    """`prefix` is where the manifest's settings have the revision, and `renamed` its own names for keys."""
    names = {key: prefix + renamed.get(key, name) for key, name in _NAMES.items()}
    reader.move_resources(f"{prefix}resources", function)
    if reader.manifest.kind in ("Configuration", "Revision"):  # neither has a Route
        del names["rollout-duration"]
    _add_sidecar_percentage(reader, function, f"{prefix}queue-sidecar.resource-percentage")
    for key, annotation in fields.SIDECAR_ANNOTATIONS.items():
        reader.move(f"{prefix}queue-sidecar.{annotation.partition('/')[2]}", function, f"sidecar.{key}")
    if not reader.move(f"{prefix}port", function, "protocol"):
        function.state("protocol", "http1", reader.manifest)
    if reader.left.get(names["timeoutSeconds"]) == 0:
        reader.drop(names["timeoutSeconds"])  # the webhook replaces it by the default
    reader.move(names.pop("class"), function, "knative.class")
    can_scale = _check_metric(draft, reader, function, names["metric"], names["target"])
    for key, name in names.items():
        reader.move(name, function, f"knative.{key}")
    if not can_scale:
        _hold_at_minimum(draft, reader.manifest, function)
    _keep_minimum_within_maximum(draft, reader.manifest, function)


def _check_metric(draft: Draft, reader: Reader, function: Section, metric: str, target: str) -> bool:
    """Leaves out a metric that the class of autoscaler does not take. False if nothing can be measured."""
    classes = (each.parsed().knative for each in (function, draft.system))
    kind = next((each.class_ for each in classes if each and each.class_), "kpa")
    wanted = reader.left.get(metric, METRICS_OF_CLASS[kind][0])
    if wanted not in METRICS_OF_CLASS[kind]:
        reason = "an HPA on a custom metric is not simulated, so one on 80% of the CPU request stands in"
        reader.refuse(reason if kind == "hpa" else "Knative rejects it for this class", metric, target)
    elif wanted == "memory" and target not in reader.left:
        reader.refuse("without a target the HPA scales on 80% of the CPU request", metric)
    return kind != "hpa" or reader.left.get(metric) == "memory" or prepare_for_hpa(function)


def _hold_at_minimum(draft: Draft, manifest: Manifest, function: Section) -> None:
    draft.warn(manifest, NO_REQUEST)
    pods = max(1, function.get("knative.min-scale") or draft.system.get("knative.min-scale") or 0)
    for key in ("knative.max-scale", "knative.min-scale"):
        function.state(key, pods, manifest)


def _add_sidecar_percentage(reader: Reader, function: Section, name: str) -> None:
    """createQueueResources in pkg/reconciler/revision/resources/queue.go."""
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
