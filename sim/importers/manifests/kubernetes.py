"""HorizontalPodAutoscalers, and the Deployments of the router and the activator."""

from collections.abc import Iterator, Mapping
from typing import Any

from sim.importers.documents import Object, at, list_at, object_at, text_at
from sim.importers.manifests.manifest import Manifest, picked


def read(document: Object, proxies: Mapping[str, str]) -> Iterator[Manifest]:
    """`proxies` gives the platform of each proxy, by the name of its Deployment."""
    kind, name = text_at(document, "kind"), text_at(document, "metadata", "name")
    spec = object_at(document, "spec")
    if kind == "HorizontalPodAutoscaler":
        target = "/".join(str(at(spec, "scaleTargetRef", key) or "?") for key in ("kind", "name"))
        settings = {"target": target, **picked(spec, "minReplicas", "maxReplicas", "behavior")}
        if (percent := at(spec, "targetCPUUtilizationPercentage")) is not None:
            settings["cpuUtilization"] = percent
        settings |= hpa_metrics(list_at(spec, "metrics"))
        yield Manifest("hpa", kind, name, settings, scales_proxy_of=proxies.get(target.partition("/")[2]))
    elif kind == "Deployment" and name and name in proxies:
        yield Manifest(proxies[name], kind, name, _read_deployment(spec))


def hpa_metrics(metrics: list[Any]) -> Object:
    """`cpuUtilization`, and the names of any other metrics under `otherMetrics`."""
    found: Object = {}
    for metric in metrics:
        resource = at(metric, "resource") or at(metric, "containerResource")
        percent = at(resource, "target", "averageUtilization") or at(resource, "targetAverageUtilization")
        if at(resource, "name") == "cpu" and percent:
            found["cpuUtilization"] = percent
        else:
            found.setdefault("otherMetrics", []).append(at(resource, "name") or at(metric, "type"))
    return found


def _read_deployment(spec: Object) -> Object:
    pod = object_at(spec, "template", "spec")
    container = next(iter(list_at(pod, "containers")), None)
    settings = picked(spec, "replicas", "strategy") | picked(container, "resources")
    variables = {text_at(entry, "name"): at(entry, "value") for entry in list_at(container, "env")}
    if environment := picked(variables, *(name for name in variables if name)):
        settings["env"] = environment
    return settings | picked(pod, "terminationGracePeriodSeconds")
