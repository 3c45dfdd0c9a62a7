"""Reads Deployments and HorizontalPodAutoscalers."""

from collections.abc import Iterator, Mapping
from typing import Any

from sim.importers.documents import Object, at, list_at, object_at, text_at
from sim.importers.manifests.gateway_names import INSTALLED, KIND_OF_DEPLOYMENT
from sim.importers.manifests.manifest import Manifest, picked
from sim.importers.manifests.misspellings import stray_fields

_HPA_FIELDS = ("minReplicas", "maxReplicas", "behavior")


def read(document: Object, proxies: Mapping[str, str]) -> Iterator[Manifest]:
    """`proxies` gives the platform of each router or activator, by the name of its Deployment."""
    kind, name = text_at(document, "kind"), text_at(document, "metadata", "name")
    spec = object_at(document, "spec")
    if kind == "HorizontalPodAutoscaler":
        target = "/".join(str(at(spec, "scaleTargetRef", key) or "?") for key in ("kind", "name"))
        settings = {"target": target, **picked(spec, *_HPA_FIELDS)}
        if (percent := at(spec, "targetCPUUtilizationPercentage")) is not None:
            settings["cpuUtilization"] = percent
        settings |= hpa_metrics(list_at(spec, "metrics"))
        warnings = list(stray_fields({"spec": (spec, (*_HPA_FIELDS, "metrics"))}))
        deployment = target.partition("/")[2]
        tool = "gateway" if deployment in KIND_OF_DEPLOYMENT else "hpa"
        yield Manifest(tool, kind, name, settings, warnings=warnings, scales_proxy_of=proxies.get(deployment))
    elif kind == "Deployment" and name and name in KIND_OF_DEPLOYMENT:
        pod = object_at(spec, "template", "spec")
        container = main_container(pod, INSTALLED[KIND_OF_DEPLOYMENT[name]].container)
        yield Manifest("gateway", kind, name, picked(spec, "replicas") | picked(container, "resources"))
    elif kind == "Deployment" and name and name in proxies:
        yield Manifest(proxies[name], kind, name, _read_proxy(spec, name))
    elif kind == "Deployment" and name:
        container = main_container(object_at(spec, "template", "spec"), name)
        yield Manifest("deployment", kind, name, picked(spec, "replicas") | picked(container, "resources"))


def cpu_target(metric: Any) -> Any:
    """The percentage of the CPU request at which an HPA's metric aims; None for any other metric."""
    resource = at(metric, "resource") or at(metric, "containerResource")
    percent = at(resource, "target", "averageUtilization") or at(resource, "targetAverageUtilization")
    return percent if at(resource, "name") == "cpu" else None


def hpa_metrics(metrics: list[Any]) -> Object:
    """`cpuUtilization`, and the names of any other metrics under `otherMetrics`."""
    found: Object = {}
    for metric in metrics:
        if percent := cpu_target(metric):
            found["cpuUtilization"] = percent
        else:
            found.setdefault("otherMetrics", []).append(at(metric, "resource", "name") or at(metric, "type"))
    return found


def main_container(pod: Object, name: str | None = None) -> Object:
    """The container that serves: the one of this name, or else the first with a port, or else the first."""
    containers = [each for each in list_at(pod, "containers") or [at(pod, "container")] if object_at(each)]
    named = [each for each in containers if name and each.get("name") == name]
    return object_at(
        next(iter(named or [each for each in containers if each.get("ports")] or containers), {})
    )


def variables(container: Object, key: str = "env") -> Object:
    """A container's environment variables that have a literal value."""
    found = {text_at(entry, "name"): at(entry, "value") for entry in list_at(container, key)}
    return picked(found, *filter(None, found))


def _read_proxy(spec: Object, name: str) -> Object:
    pod = object_at(spec, "template", "spec")
    container = main_container(pod, name)
    found = {
        "env": variables(container),
        "preStop": at(container, "lifecycle", "preStop", "sleep", "seconds"),
    }
    return (
        picked(spec, "replicas", "strategy")
        | picked(container, "resources")
        | picked(found, *found)
        | picked(pod, "terminationGracePeriodSeconds")
    )
