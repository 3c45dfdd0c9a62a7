"""The settings of Deployments, HPAs and containers, which every platform shares."""

from contextlib import suppress

from sim.importers.documents import Object, at, list_at, number_at
from sim.importers.manifests.draft import RESOURCES, Draft, Reader, Section
from sim.importers.manifests.kubernetes import variables
from sim.importers.manifests.manifest import Manifest, typed
from sim.importers.manifests.servers import guess_server
from sim.schema.units import format_duration, parse_duration

NO_REQUEST = "an HPA measures CPU against the request, and there is none, so it never scales; add a request"
_UNKNOWN_REQUEST = "an HPA measures against a request, and no file gives one"
_HPA_DEFAULTS = {"minReplicas": 1, "cpuUtilization": 80}
_POD_START_S = 3


def is_simulated_hpa(draft: Draft, manifest: Manifest) -> bool:
    """Whether the HPA can be simulated. If not, the draft warns of it."""
    on_cpu = "cpuUtilization" in manifest.settings or "otherMetrics" not in manifest.settings
    if on_cpu and "maxReplicas" in manifest.settings:
        return True
    draft.warn(manifest, "it is left out: only an HPA on CPU utilization, with maxReplicas, is simulated")
    return False


def add_proxy_hpas(draft: Draft, manifests: list[Manifest]) -> None:
    """Adds the HPA of the router or activator, on a platform that scales its functions itself."""
    for manifest in manifests:
        if manifest.tool == "hpa" and manifest.scales_proxy_of != draft.platform:
            draft.ignored.append(f"{manifest.label}: its target is not this platform's router or activator")
        elif manifest.tool == "hpa" and is_simulated_hpa(draft, manifest):
            move_hpa(draft, draft.read(manifest), draft.system)


def has_cpu_request(section: Section, owner: str = "") -> bool:
    """As in Kubernetes, a limit stands for an absent request."""
    keys = (f"{owner}cpu.request", f"{owner}cpu.limit")
    return any(section.get(key) if key in section else section.given.get(key) for key in keys)


def prepare_for_hpa(section: Section, owner: str = "") -> bool:
    """Assumes what an HPA needs and no manifest covers. False if a manifest shows that it has no request."""
    if not has_cpu_request(section, owner):
        if f"{owner}cpu.request" in section.covered_by:
            return False
        section.assume(f"{owner}cpu.request", "300m" if owner else "200m", _UNKNOWN_REQUEST)
    if not owner:
        section.assume("cpu.perRequest", "1ms", "the HPA scales on this; read it off your pods' CPU use")
    return True


def move_hpa(
    draft: Draft, reader: Reader, section: Section, prefix: str = "", target: str = "cpuUtilization"
) -> None:
    """Moves an HPA of the proxy or of a function. `prefix` and `target` are where the manifest has it."""
    owner, count = ("proxy.", "proxy.replicas") if section is draft.system else ("", "pods")
    reader.drop("target")
    reader.refuse("only the CPU metric is simulated", "otherMetrics")
    section.cover(reader.manifest, [f"{owner}hpa"])
    if not prepare_for_hpa(section, owner):
        draft.warn(reader.manifest, NO_REQUEST)
        fewest, most = (reader.left.get(f"{prefix}{bound}Replicas") or 1 for bound in ("min", "max"))
        if isinstance(fewest, int) and isinstance(most, int):  # the HPA still enforces its bounds
            section.state(count, min(max(fewest, section.get(count) or 1), most), reader.manifest)
        reader.drop(*(prefix + name for name in ("minReplicas", "maxReplicas", "behavior", target)))
    elif reader.move(f"{prefix}maxReplicas", section, f"{owner}hpa.maxReplicas"):
        for key, default in _HPA_DEFAULTS.items():
            name = prefix + (target if key == "cpuUtilization" else key)
            if not reader.move(name, section, f"{owner}hpa.{key}"):
                section.state(f"{owner}hpa.{key}", default, reader.manifest)
        reader.move("behavior", section, f"{owner}hpa.behavior", reader.settings.get("behavior"))
        section.state(count, section.get(f"{owner}hpa.minReplicas"), reader.manifest)


def move_proxy_deployment(reader: Reader, prefix: str, draft: Draft) -> None:
    system, manifest = draft.system, reader.manifest
    reader.move(f"{prefix}replicas", system, "proxy.replicas")
    if at(manifest.document, "spec", "selector"):  # a whole Deployment, not a patch of the installed one
        for key in RESOURCES:
            system.state(f"proxy.{key}", None, manifest)
    reader.move_resources(f"{prefix}resources", system, "proxy.")
    if manifest.kind != "HelmValues":
        reader.move("env.GOMAXPROCS", system, "proxy.cpu.cores")
    for key in ("maxSurge", "maxUnavailable"):
        if reader.left.get(name := f"{prefix}strategy.rollingUpdate.{key}") == "25%":
            reader.drop(name)
        reader.move(name, system, f"proxy.rollout.{key}")


def limit_drain(reader: Reader, name: str, system: Section, pre_stop: float, drain: float) -> None:
    """Cuts the proxy's drain short at the grace period under `name`. The two times are the release's."""
    system.cover(reader.manifest, ["proxy.termination.drain"])
    with suppress(KeyError, TypeError, ValueError):
        pre_stop, drain = (
            parse_duration(system.get(f"proxy.termination.{key}") or format_duration(default))
            for key, default in (("preStop", pre_stop), ("drain", drain))
        )
        if (room := max(0, reader.left[name] - pre_stop)) < drain:
            reader.move(name, system, "proxy.termination.drain", format_duration(room))
        reader.drop(name)


def add_container(
    draft: Draft, function: Section, manifest: Manifest, pod: Object, container: Object
) -> None:
    """Adds what a function's container says apart from its resources."""
    if threads := variables(container).get("GOMAXPROCS"):
        function.state("cpu.cores", typed(threads), manifest)
    function.server = guess_server(container)
    probes = ("readinessProbe", "startupProbe")
    delays = [number_at(container, probe, "initialDelaySeconds") or 0 for probe in probes]
    function.probe_delay = max(function.probe_delay, *delays)
    if len(list_at(pod, "containers")) > 1:
        draft.warn(manifest, "only the container that serves is simulated and priced, not its sidecars")


def start_time(function: Section) -> tuple[str, str]:
    """A guess at the time from creating one of the function's pods to its being ready, and the reason."""
    reason = "from creating a pod to its being ready"
    if function.model_load > function.probe_delay:
        reason = f"{_POD_START_S}s to create a pod, then a round guess at fetching and loading the model"
    elif function.probe_delay:
        reason = f"{_POD_START_S}s to create a pod, then the probe's initialDelaySeconds"
    seconds = _POD_START_S + max(function.probe_delay, function.model_load)
    return format_duration(seconds), f"{reason}; time one of yours"
