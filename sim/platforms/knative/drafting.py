"""Knative's manifests as settings."""

from sim.importers.manifests.draft import Draft, Reader, Section
from sim.importers.manifests.manifest import Manifest
from sim.importers.manifests.workloads import add_proxy_hpas, move_proxy_deployment
from sim.schema.platforms.knative import KnativeRevision

_FOR_EVERY_POD = {
    "revision-cpu-request": "cpu.request",
    "revision-cpu-limit": "cpu.limit",
    "revision-memory-request": "memory.request",
    "queue-sidecar-cpu-request": "sidecar.cpu.request",
    "queue-sidecar-cpu-limit": "sidecar.cpu.limit",
    "queue-sidecar-memory-request": "sidecar.memory.request",
}
_SIDECAR = {
    "cpu-resource-request": "cpu.request",
    "cpu-resource-limit": "cpu.limit",
    "memory-resource-request": "memory.request",
}


def add(draft: Draft, manifests: list[Manifest]) -> None:
    draft.system.given["proxy.cpu.request"] = "300m"  # every Knative model has it, and an HPA needs it
    for manifest in manifests:
        if manifest.kind in ("Deployment", "KnativeServing"):
            move_proxy_deployment(draft.read(manifest), "", draft)
        elif manifest.kind not in ("ConfigMap", "HorizontalPodAutoscaler"):
            _add_service(draft.read(manifest), draft.add_function(manifest.name, manifest.label))
    if not draft.functions:
        draft.add_function(None)
    for manifest in manifests:
        if manifest.kind == "ConfigMap":
            _add_config(draft, manifest)
    for function in draft.functions:
        _keep_minimum_within_maximum(function, draft.system)
    for section in (draft.system, *draft.functions):
        if settings := section.parsed().knative:
            draft.withdraw(section, settings.unused(), "knative.")
    add_proxy_hpas(draft, manifests)


def _keep_minimum_within_maximum(function: Section, defaults: Section) -> None:
    """One bound can come from the ConfigMap and the other from the revision."""
    least, most = (
        (function if key in function else defaults).get(key)
        for key in ("knative.min-scale", "knative.max-scale")
    )
    if isinstance(least, int) and isinstance(most, int) and 0 < most < least:
        function.offer("knative.min-scale", most, f"assumed: max-scale holds, though min-scale is {least}")


def _add_service(reader: Reader, function: Section) -> None:
    if str(reader.left.get("class")).startswith("hpa"):
        reason = "the HPA class is not simulated, so Knative's own autoscaler stands in"
        reader.refuse(reason, "class", "metric", "target")
    reader.move_resources("resources", function)
    for name, key in _SIDECAR.items():
        reader.move(f"queue-sidecar.{name}", function, f"sidecar.{key}")
    _move_revision_keys(reader, function)


def _add_config(draft: Draft, manifest: Manifest) -> None:
    reader = draft.read(manifest)
    if not reader.left:
        draft.ignored.append(f"{manifest.label}: it sets nothing outside `_example`")
    for name, key in _FOR_EVERY_POD.items():
        for function in [function for function in draft.functions if key not in function]:
            if name in reader.left and (
                problem := function.offer(key, reader.left[name], f"from {reader.label}")
            ):
                reader.refuse(problem, name)
        reader.drop(name)
    _move_revision_keys(reader, draft.system)


def _move_revision_keys(reader: Reader, section: Section) -> None:
    for name in [name for name in reader.left if "." not in name]:
        reader.move(name, section, f"knative.{KnativeRevision.canonical_key(name)}")
