"""What the two platforms share: HPAs, and the proxy's Deployment."""

from sim.importers.documents import at
from sim.importers.manifests.draft import Draft, Reader, Section
from sim.importers.manifests.manifest import Manifest


def is_simulated_hpa(draft: Draft, manifest: Manifest) -> bool:
    """Whether the HPA can be simulated. If not, the draft lists it as left out."""
    on_cpu = "cpuUtilization" in manifest.settings or "otherMetrics" not in manifest.settings
    if on_cpu and "maxReplicas" in manifest.settings:
        return True
    draft.ignored.append(f"{manifest.label}: only an HPA on CPU utilization, with maxReplicas, is simulated")
    return False


def add_proxy_hpas(draft: Draft, manifests: list[Manifest]) -> None:
    """For a platform that scales functions itself, so that only its proxy has an HPA."""
    for manifest in manifests:
        if manifest.tool != "hpa" or not is_simulated_hpa(draft, manifest):
            continue
        if manifest.scales_proxy_of == draft.platform:
            reader = draft.read(manifest)
            reader.drop("target")
            move_proxy_hpa(reader, "", "cpuUtilization", draft)
        else:
            draft.ignored.append(f"{manifest.label}: its target is not this platform's router or activator")


def assume_cpu_for_hpa(function: Section) -> None:
    function.assume("cpu.request", "200m", "an HPA measures against a request, and no file gives one")
    function.assume("cpu.perRequest", "1ms", "the HPA scales on this; read it off your pods' CPU use")


def move_proxy_hpa(reader: Reader, prefix: str, target: str, draft: Draft) -> None:
    if "proxy.cpu.request" not in draft.system.given:
        draft.system.assume(
            "proxy.cpu.request", "300m", "an HPA measures against a request, and no file gives one"
        )
    if move_hpa(reader, prefix, target, draft.system, "proxy."):
        draft.system.offer(
            "proxy.replicas", draft.system.get("proxy.hpa.minReplicas") or 1, "the HPA's minimum"
        )


def move_hpa(reader: Reader, prefix: str, target: str, section: Section, owner: str) -> bool:
    if not reader.move(f"{prefix}maxReplicas", section, f"{owner}hpa.maxReplicas", cite=True):
        return False
    reader.move(f"{prefix}minReplicas", section, f"{owner}hpa.minReplicas")
    reader.move(prefix + target, section, f"{owner}hpa.cpuUtilization")
    behavior = at(reader.settings, *f"{prefix}behavior".split("."))
    reader.move(f"{prefix}behavior", section, f"{owner}hpa.behavior", behavior)
    return True


def move_proxy_deployment(reader: Reader, prefix: str, draft: Draft) -> None:
    reader.move(f"{prefix}replicas", draft.system, "proxy.replicas", cite=True)
    reader.move_resources(f"{prefix}resources", draft.system, "proxy.", cite=True)
    for key in ("maxSurge", "maxUnavailable"):
        if reader.left.get(name := f"{prefix}strategy.rollingUpdate.{key}") == "25%":
            reader.drop(name)
        reader.move(name, draft.system, f"proxy.rollout.{key}")
