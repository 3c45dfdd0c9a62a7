"""Plain Deployments' HPAs as settings, with assumptions for what no manifest states."""

from sim.importers.manifests.draft import Draft
from sim.importers.manifests.manifest import Manifest
from sim.importers.manifests.workloads import assume_cpu_for_hpa, is_simulated_hpa, move_hpa

_ASSUMED_PODS = 4


def add(draft: Draft, manifests: list[Manifest]) -> None:
    for manifest in manifests:
        if is_simulated_hpa(draft, manifest):
            reader = draft.read(manifest)
            function = draft.add_function(str(manifest.settings["target"]).partition("/")[2], manifest.label)
            reader.drop("target")
            if move_hpa(reader, "", "cpuUtilization", function, ""):
                function.offer("pods", function.get("hpa.minReplicas") or 1)
                assume_cpu_for_hpa(function)
    if not draft.functions:
        draft.add_function(None)
    draft.system.assume("proxy.transport.maxIdleConns", 1000, "a tuned pool, like Knative's")
    draft.system.assume("proxy.transport.maxIdleConnsPerHost", 100, "Go's own default is 2")
    for function in draft.functions:
        function.assume("pods", _ASSUMED_PODS, "add `workers: N` if a pod serves only so many at once")
