"""Edits of a Deployment, of its containers and of its HPA, which the platforms share."""

from collections.abc import Callable, Mapping

from pydantic import JsonValue

from sim.importers.documents import Object, object_at, text_at
from sim.importers.manifests.draft import RESOURCES
from sim.importers.manifests.kubernetes import cpu_target, main_container, variables
from sim.platforms.change import Change
from sim.platforms.edits import Edit, Entry, Path
from sim.schema.function import Function, Sidecar
from sim.schema.kubernetes import Hpa, HpaBehavior
from sim.schema.proxy import Proxy
from sim.schema.units import format_cpu, format_memory

HPA_KEYS = ("hpa.minReplicas", "hpa.maxReplicas", "hpa.cpuUtilization", "hpa.behavior")

Container = Function | Sidecar | Proxy
Amounts = dict[str, str | None]
"""Requests and limits as Kubernetes quantities, by the keys of `RESOURCES`."""


def as_text(value: JsonValue) -> str | None:
    """A value for an annotation, a variable or a ConfigMap, all of which hold strings."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def amounts(container: Container) -> Amounts:
    """The requests and limits that are stated. A request that only follows the limit is left to do so."""
    found: Amounts = {}
    for key in RESOURCES:
        resource, bound = key.split(".")
        section = getattr(container, resource)
        amount = getattr(section, bound) if bound in section.model_fields_set else None
        found[key] = (format_cpu if resource == "cpu" else format_memory)(amount) if amount else None
    return found


def changed_amounts(
    change: Change, function: Function | None, prefix: str, before: Container, after: Container
) -> Amounts:
    """Takes a container's requests and limits that change, and rejects a request above its limit."""
    taken = change.take(function, *(prefix + key for key in RESOURCES))
    if not taken:
        return {}
    old, new = amounts(before), amounts(after)
    for resource in ("cpu", "memory"):
        section = getattr(after, resource)
        if section.limit and (section.request or 0) > section.limit:
            request, limit = new[f"{resource}.request"], new[f"{resource}.limit"]
            problem = f"Kubernetes rejects a request of {request} with a limit of {limit}; vary both"
            change.reject(function, f"{prefix}{resource}.request", problem)
    return {key: amount for key, amount in new.items() if prefix + key in taken or amount != old[key]}


def set_amounts(edit: Edit, resources: Path, changed: Amounts) -> None:
    for key, amount in changed.items():
        edit.set((*resources, *RESOURCES[key]), amount)


def set_variable(edit: Edit, environment: Path, name: str, value: JsonValue) -> None:
    path = (*environment, Entry(name))
    source = {"valueFrom": None} if edit.get(*path, "valueFrom") else {}
    edit.set(path, None if value is None else {"name": name, "value": as_text(value)} | source)


def threads(container: Function | Proxy) -> int | None:
    """The value for GOMAXPROCS; None if the runtime is left to choose."""
    return container.cpu.cores if "cores" in container.cpu.model_fields_set else None


def sets_gomaxprocs(container: Object) -> bool:
    """Nothing else shows that a function is written in Go."""
    return "GOMAXPROCS" in variables(container)


def cpu_metrics(metrics: JsonValue, percent: int) -> list[JsonValue]:
    """An HPA's metrics with this target for CPU, and any other metric as it was."""
    others = [each for each in metrics if not cpu_target(each)] if isinstance(metrics, list) else []
    target: JsonValue = {"type": "Utilization", "averageUtilization": percent}
    return [{"type": "Resource", "resource": {"name": "cpu", "target": target}}, *others]


def behavior_field(behavior: HpaBehavior | None) -> Object | None:
    """Every field of `spec.behavior`, with null for those at their default, so that no old value stays."""
    if behavior is None:
        return None
    found: Object = {}
    for direction, rules in (("scaleUp", behavior.scale_up), ("scaleDown", behavior.scale_down)):
        stated = rules.model_dump(mode="json", exclude_defaults=True)
        found[direction] = dict.fromkeys(rules.model_dump()) | stated
        found[direction]["tolerance"] = format_cpu(rules.tolerance) if "tolerance" in stated else None
    return found


class DeploymentEditor:
    """Edits the Deployment of the proxy, or of one function, and its HPA."""

    def __init__(
        self, change: Change, function: Function | None, name: str, namespace: str = "default"
    ) -> None:
        self._change, self._function = change, function
        self._prefix = "" if function else "proxy."
        self._before: Function | Proxy = change.was(function) if function else change.before.proxy
        self._after: Function | Proxy = function or change.after.proxy
        self._manifest = change.manifest(function, "Deployment")
        self._hpa_manifest = change.manifest(function, "HorizontalPodAutoscaler")
        known = [each for each in (self._manifest, self._hpa_manifest) if each]
        self._name = (self._manifest and self._manifest.name) or name
        self._namespace = next((each.namespace for each in known if each.namespace), namespace)
        pod = object_at(self._manifest and self._manifest.document, "spec", "template", "spec")
        self._container = main_container(pod, self._name)
        container_name = str(text_at(self._container, "name") or self._name)
        self.container: Path = ("spec", "template", "spec", "containers", Entry(container_name))

    @property
    def edit(self) -> Edit:
        return self._change.edit(
            "Deployment", "deployment", self._name, self._manifest, self._namespace, "strategic"
        )

    def patch_container(self, variable_of: Mapping[str, str]) -> None:
        """Resources, threads, the rollout, and the settings that are environment variables."""
        change, function, prefix = self._change, self._function, self._prefix
        if changed := changed_amounts(change, function, prefix, self._before, self._after):
            set_amounts(self.edit, (*self.container, "resources"), changed)
        if (not function or sets_gomaxprocs(self._container)) and change.take(function, f"{prefix}cpu.cores"):
            set_variable(self.edit, (*self.container, "env"), "GOMAXPROCS", threads(self._after))
        for key in change.take(function, *variable_of):
            set_variable(self.edit, (*self.container, "env"), variable_of[key], change.value(function, key))
        for key in (
            () if function else change.take(None, "proxy.rollout.maxSurge", "proxy.rollout.maxUnavailable")
        ):
            self.edit.set(
                ("spec", "strategy", "rollingUpdate", key.rpartition(".")[2]), change.value(None, key)
            )

    def patch_scale(self, replicas: int, is_hpa_installed: bool = False) -> None:
        """An HPA would undo a change of the Deployment's replicas, so a fixed number goes into its bounds."""
        change, prefix, old, new = self._change, self._prefix, self._before.hpa, self._after.hpa
        count = "pods" if self._function else "proxy.replicas"
        has_hpa = bool(is_hpa_installed or old or self._hpa_manifest)
        # An HPA that never scaled for want of a request would start to, once there is one.
        would_wake = has_hpa and not old and not self._before.cpu.request and self._after.cpu.request
        taken = change.take(self._function, count, *(prefix + key for key in HPA_KEYS))
        if not (taken or would_wake):
            return
        if not (has_hpa or new):
            self.edit.set(("spec", "replicas"), replicas)
            return
        edit = self._hpa_edit(has_hpa)
        edit.set(("spec", "minReplicas"), new.min_replicas if new else replicas)
        edit.set(("spec", "maxReplicas"), new.max_replicas if new else replicas)
        if new:
            self._patch_hpa_rules(edit, new, lambda key: old is None or prefix + key in taken)

    def _patch_hpa_rules(self, edit: Edit, hpa: Hpa, differs: Callable[[str], bool]) -> None:
        if differs("hpa.cpuUtilization"):
            edit.set(("spec", "metrics"), cpu_metrics(edit.get("spec", "metrics"), hpa.cpu_utilization))
        if differs("hpa.behavior"):
            edit.set(("spec", "behavior"), behavior_field(hpa.behavior))
        if edit.type == "create" and (request := amounts(self._after)["cpu.request"]):
            set_amounts(self.edit, (*self.container, "resources"), {"cpu.request": request})

    def _hpa_edit(self, exists: bool) -> Edit:
        kind = "HorizontalPodAutoscaler"
        edit = self._change.edit(kind, "hpa", self._name, self._hpa_manifest, self._namespace)
        if not exists:
            edit.title, edit.type = f"New {kind} {edit.name}", "create"
            edit.set(("apiVersion",), "autoscaling/v2")
            edit.set(("kind",), kind)
            edit.set(("metadata",), {"name": edit.name, "namespace": edit.namespace})
            edit.set(
                ("spec", "scaleTargetRef"),
                {"apiVersion": "apps/v1", "kind": "Deployment", "name": self._name},
            )
        return edit
