"""Turns plain Deployments and their HPAs into an experiment's settings."""

from sim.importers.documents import object_at
from sim.importers.manifests.draft import Draft, Section
from sim.importers.manifests.kubernetes import main_container
from sim.importers.manifests.manifest import Manifest
from sim.importers.manifests.workloads import add_container, is_simulated_hpa, move_hpa, move_proxy_deployment

_ASSUMED_PODS = 4


def add(draft: Draft, manifests: list[Manifest]) -> None:
    functions: dict[str | None, Section] = {}
    for manifest in manifests:
        if manifest.tool == "deployment":
            functions[manifest.name] = _add_deployment(draft, manifest)
        elif manifest.kind == "Deployment":
            move_proxy_deployment(draft.read(manifest), "", draft)
    for manifest in manifests:
        if manifest.tool == "hpa" and is_simulated_hpa(draft, manifest):
            name = str(manifest.settings["target"]).partition("/")[2]
            scaled = draft.system if manifest.scales_proxy_of else functions.get(name)
            scaled = scaled or draft.add_function(name)
            scaled.manifests.append(manifest)
            move_hpa(draft, draft.read(manifest), scaled)
    if not draft.functions:
        draft.add_function(None)
    draft.system.assume("proxy.transport.maxIdleConns", 1000, "a tuned pool, like Knative's")
    draft.system.assume("proxy.transport.maxIdleConnsPerHost", 100, "Go's own default is 2")
    for function in draft.functions:
        function.assume("pods", _ASSUMED_PODS, "add `workers: N` if a pod serves only so many at once")


def _add_deployment(draft: Draft, manifest: Manifest) -> Section:
    reader, function = draft.read(manifest), draft.add_function(manifest.name, manifest)
    reader.left.setdefault("replicas", 1)
    reader.move("replicas", function, "pods")
    reader.move_resources("resources", function)
    pod = object_at(manifest.document, "spec", "template", "spec")
    add_container(draft, function, manifest, pod, main_container(pod, manifest.name))
    return function
