"""Small Kubernetes objects for tests, and the three kinds of patch as the API server applies them."""

import json
from copy import deepcopy
from pathlib import Path

from ruamel.yaml import YAML

AUTOSCALING = "autoscaling.knative.dev/"


def _object(api, kind, name, namespace, **sections):
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    return {"apiVersion": api, "kind": kind, "metadata": metadata, **sections}


def service(name="api", annotations=(), container=(), revision=None, traffic=None, **spec):
    """An annotation with no slash is one of the autoscaler's."""
    full = {key if "/" in key else AUTOSCALING + key: value for key, value in dict(annotations).items()}
    metadata = ({"annotations": full} if full else {}) | ({"name": revision} if revision else {})
    template = {"spec": {**spec, "containers": [{"image": "example.com/api", **dict(container)}]}}
    template |= {"metadata": metadata} if metadata else {}
    routes = {"traffic": traffic} if traffic else {}
    return _object("serving.knative.dev/v1", "Service", name, "shop", spec={"template": template} | routes)


def inference_service(name="llm", annotations=(), **components):
    found = _object("serving.kserve.io/v1beta1", "InferenceService", name, "shop", spec=components)
    return annotated(found, annotations)


def annotated(target, annotations):
    """A copy with these annotations on the object itself."""
    return (
        target | {"metadata": target["metadata"] | {"annotations": dict(annotations)}}
        if annotations
        else target
    )


def config_map(name, data):
    return _object("v1", "ConfigMap", name, "knative-serving", data=data)


def knative_serving(**spec):
    return _object("operator.knative.dev/v1beta1", "KnativeServing", "serving", "knative-serving", spec=spec)


def deployment(name, namespace=None, container=(), **spec):
    containers = [{"name": name, "image": "example.com/image", **dict(container)}]
    spec |= {"selector": {"matchLabels": {"app": name}}, "template": {"spec": {"containers": containers}}}
    return _object("apps/v1", "Deployment", name, namespace, spec=spec)


def cpu_metric(percent):
    target = {"type": "Utilization", "averageUtilization": percent}
    return {"type": "Resource", "resource": {"name": "cpu", "target": target}}


def hpa(name, namespace=None, **spec):
    spec["scaleTargetRef"] = {"apiVersion": "apps/v1", "kind": "Deployment", "name": name}
    return _object("autoscaling/v2", "HorizontalPodAutoscaler", name, namespace, spec=spec)


def function(name="api", strategy=(), environment="node", **spec):
    spec |= {"environment": {"name": environment}, "InvokeStrategy": {"ExecutionStrategy": dict(strategy)}}
    return _object("fission.io/v1", "Function", name, "shop", spec=spec)


def environment(name="node", **spec):
    return _object("fission.io/v1", "Environment", name, "shop", spec={"version": 3, "poolsize": 3} | spec)


def saved(folder, *objects, name="manifests.yaml"):
    path = Path(folder, name)
    path.write_text("\n---\n".join(json.dumps(each, indent=1) for each in objects))
    return str(path)


def as_kubectl_reads(text):
    reader = YAML(typ="safe", pure=True)
    reader.version = (1, 1)
    return reader.load(text)


def merge_patch(target, patch, is_strategic=False):
    """RFC 7386. A strategic patch merges the lists of containers and variables by name."""
    if not isinstance(patch, dict):
        return patch
    result = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        elif is_strategic and key in ("containers", "env"):
            entries = {entry["name"]: entry for entry in result.get(key, [])}
            entries |= {new["name"]: merge_patch(entries.get(new["name"]), new, True) for new in value}
            result[key] = [entry for entry in entries.values() if "$patch" not in entry]
        else:
            result[key] = merge_patch(result.get(key), value, is_strategic)
    return result


def json_patch(target, operations):
    """RFC 6902. A missing parent raises, as it does on a cluster."""
    result = deepcopy(target)
    for operation in operations:
        *parents, last = (s.replace("~1", "/").replace("~0", "~") for s in operation["path"].split("/")[1:])
        node = result
        for step in parents:
            node = node[int(step) if isinstance(node, list) else step]
        key = int(last) if isinstance(node, list) and last != "-" else last
        if operation["op"] == "test":
            assert node[key] == operation["value"]
        elif operation["op"] == "remove":
            del node[key]
        elif key == "-":
            node.append(operation["value"])
        else:
            node[key] = operation["value"]
    return result
