"""What the two platforms share: HPAs, and the proxy's Deployment."""

from sim.importers.documents import at
from sim.importers.init.draft import Draft, Reader, Section
from sim.importers.manifests import Manifest
from sim.importers.manifests.kubernetes import PROXIES


def proxy_platform(manifest: Manifest) -> str | None:
    """The platform whose router or activator this HPA scales."""
    return PROXIES.get(_target(manifest))


def _target(manifest: Manifest) -> str:
    return str(manifest.settings.get("target", "")).partition("/")[2]


def add_hpa(draft: Draft, manifest: Manifest) -> None:
    on_cpu = "cpuUtilization" in manifest.settings or "otherMetrics" not in manifest.settings
    if not on_cpu or "maxReplicas" not in manifest.settings:
        draft.ignored.append(
            f"{manifest.label}: only an HPA on CPU utilization, with maxReplicas, is simulated"
        )
    elif proxy_platform(manifest) == draft.platform:
        reader = draft.read(manifest)
        reader.drop("target")
        move_proxy_hpa(reader, "", "cpuUtilization", draft)
    elif draft.platform == "go-proxy" and not proxy_platform(manifest):
        reader, function = draft.read(manifest), draft.add_function(_target(manifest), manifest.label)
        reader.drop("target")
        if _move_hpa(reader, "", "cpuUtilization", function, ""):
            function.offer("pods", function.get("hpa.minReplicas") or 1)
            assume_cpu_for_hpa(function)
    else:
        draft.ignored.append(f"{manifest.label}: its target is not this platform's router or activator")


def assume_cpu_for_hpa(function: Section) -> None:
    function.assume("cpu.request", "200m", "an HPA measures against a request, and no file gives one")
    function.assume("cpu.perRequest", "1ms", "the HPA scales on this; read it off your pods' CPU use")


def move_proxy_hpa(reader: Reader, prefix: str, target: str, draft: Draft) -> None:
    if draft.platform != "knative":
        draft.system.assume(
            "proxy.cpu.request", "300m", "an HPA measures against a request, and no file gives one"
        )
    if _move_hpa(reader, prefix, target, draft.system, "proxy."):
        draft.system.offer(
            "proxy.replicas", draft.system.get("proxy.hpa.minReplicas") or 1, "the HPA's minimum"
        )


def _move_hpa(reader: Reader, prefix: str, target: str, section: Section, owner: str) -> bool:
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
