"""The edits of a Knative Service."""

from pydantic import JsonValue

from sim.importers.documents import Object, list_at, object_at, text_at
from sim.importers.manifests.draft import GPU, RESOURCES, nested
from sim.importers.manifests.kubernetes import main_container
from sim.platforms.change import Change
from sim.platforms.deployment import (
    Amounts,
    amounts,
    as_text,
    changed_amounts,
    set_amounts,
    set_variable,
    sets_gomaxprocs,
    threads,
)
from sim.platforms.edits import Edit, Entry, Path
from sim.platforms.knative import fields, webhook
from sim.platforms.knative.control.rules import Rules
from sim.platforms.knative.manifests import targets_by_revision
from sim.schema.function import Function
from sim.schema.platforms.knative import KnativeRevision
from sim.schema.revisions import traffic_at_start
from sim.schema.units import format_duration

_TEMPLATE = ("spec", "template")
_ANNOTATIONS = (*_TEMPLATE, "metadata", "annotations")
_CONTAINERS = (*_TEMPLATE, "spec", "containers")
_DEFAULT_PORT = 8080
_NOT_FROM_THE_CONFIG_MAP = (
    *(key for key in fields.ANNOTATIONS if not any(key in keys for keys in fields.CONFIG_KEYS.values())),
    *fields.REVISION_FIELDS,  # the webhook has already copied their defaults into every Service
    "scale-down-delay",  # its window is built once, with the revision's autoscaler
)
"""A change of these keys' defaults reaches an existing Service only through the Service itself."""


class ServiceEditor:
    """Turns one function's changes into edits. A subclass writes them to another kind of object."""

    def __init__(self, change: Change, function: Function) -> None:
        self._change, self._function, self._was = change, function, change.was(function)
        self._rules = Rules.of(change.after.knative, function.knative)
        self._deployed = Rules.of(change.before.knative, self._was.knative)
        self._cluster = change.after.knative or KnativeRevision()
        self._manifest = change.manifest(function, "Service", "Configuration")
        self._edit = self._service_edit()

    def _service_edit(self) -> Edit:
        change, manifest, name = self._change, self._manifest, self._function.name
        if manifest and object_at(manifest.document, *_TEMPLATE):
            resource = "ksvc" if manifest.kind == "Service" else "configuration.serving.knative.dev"
            return change.edit(f"Knative {manifest.kind}", resource, name, manifest)
        other = manifest or change.manifest(self._function, "Revision")  # a Revision cannot be changed
        owner = text_at(other and other.document, "metadata", "labels", "serving.knative.dev/service")
        return change.edit(
            "Knative Service", "ksvc", owner or name, None, (other and other.namespace) or "default"
        )

    def patch(self) -> None:
        earlier = dict(self._edit.values)
        self._patch_template()
        is_revised = self._edit.values != earlier
        self._patch_route()
        if is_revised:
            self._unpin_revision()
            self._edit.notes.append(self._rollout_note())

    def _rollout_note(self) -> str:
        pods, duration = self._rules.pods_when_new, self._rules.rollout_duration
        start = f"This makes a new revision, which starts on {pods} pod{'s' * (pods != 1)}"
        if duration:
            return f"{start} and then takes the traffic over {format_duration(duration)}."
        return (
            f"{start} and then takes all the traffic. Apply it before the peak, or set "
            "serving.knative.dev/rollout-duration."
        )

    def _reject(self, key: str, reason: str) -> None:
        self._change.reject(self._function, f"knative.{key}", reason)

    def _patch_template(self) -> None:
        self._patch_revision_keys()
        own = changed_amounts(self._change, self._function, "", self._was, self._function)
        self._patch_sidecar(has_new_resources=bool(own))
        self._patch_container(own)

    def _patch_route(self) -> None:
        change, function, rules = self._change, self._function, self._rules
        if self._manifest and self._manifest.kind == "Configuration":  # its Route is another object
            return
        if change.take(function, "knative.rollout-duration"):
            if problem := webhook.rejection("rollout-duration", rules, self._cluster, rules):
                self._reject("rollout-duration", problem)
            is_stated = change.value(function, "knative.rollout-duration") is not None
            self._set_rollout_duration(f"{rules.rollout_duration:.0f}s" if is_stated else None)
        if change.take(function, "knative.traffic"):
            self._set_traffic(traffic_at_start(change.after, function))

    def _set_rollout_duration(self, text: str | None) -> None:
        self._annotate_at(("metadata", "annotations"), fields.ROLLOUT_DURATION, text)

    def _set_traffic(self, percentages: tuple[int, ...]) -> None:
        """Only the manifest can name older revisions. Of several entries for one, the first takes all."""
        pinned = text_at(self._edit.document, *_TEMPLATE, "metadata", "name")
        targets = targets_by_revision(list_at(self._edit.document, "spec", "traffic"), pinned)
        if len(percentages) == 1:
            self._edit.set(("spec", "traffic"), [{"latestRevision": True, "percent": 100}])
        elif len(percentages) == len(targets):
            routes = [
                route | {"percent": 0 if position else percent}
                for own, percent in zip(targets.values(), percentages, strict=True)
                for position, route in enumerate(own)
            ]
            self._edit.set(("spec", "traffic"), routes)
        else:
            self._reject("traffic", f"the Service's spec.traffic does not name {len(percentages)} revisions")

    def _changed_keys(self) -> dict[str, JsonValue]:
        """The revision's new values. None leaves a key to the ConfigMap."""
        change, function = self._change, self._function
        found = {}
        for key in (*fields.ANNOTATIONS, *fields.REVISION_FIELDS):
            if key == "class" and self._rules.custom:  # that is no class of Knative's
                continue
            follows_default = key in _NOT_FROM_THE_CONFIG_MAP
            own_changes = change.take(function, f"knative.{key}")
            default_changes = follows_default and change.take(None, f"knative.{key}")
            if own_changes or default_changes:
                value = change.value(function, f"knative.{key}")
                if value is None and follows_default:
                    found[key] = change.value(None, f"knative.{key}")
                elif own_changes:
                    found[key] = value
        return found

    def _patch_revision_keys(self) -> None:
        rules, values, deployed = self._rules, self._changed_keys(), self._deployed
        for key, value in values.items():
            problem = webhook.rejection(key, rules, self._cluster, deployed)
            if problem := problem or (None if value is None else webhook.annotation_rejection(key, rules)):
                self._reject(key, problem)
        # Knative rejects an activation-scale of 1 or below min-scale, and there it does nothing anyway.
        is_idle = rules.activation_scale < max(2, rules.min_scale)
        if is_idle and (
            "activation-scale" in values or ("min-scale" in values and rules.activation_scale > 1)
        ):
            values["activation-scale"] = None
        for key in filter(fields.ANNOTATIONS.__contains__, values):
            self._set_key(key, values[key])
        self._patch_spec(values, deployed)

    def _set_key(self, key: str, value: JsonValue) -> None:
        is_class = key == "class" and value is not None
        self._annotate(
            fields.ANNOTATIONS[key], f"{value}.autoscaling.knative.dev" if is_class else as_text(value)
        )

    def _patch_spec(self, values: dict[str, JsonValue], deployed: Rules) -> None:
        rules = self._rules
        spec = {"containerConcurrency": rules.concurrency} if "containerConcurrency" in values else {}
        if values.keys() & fields.TIMEOUTS:
            # An absent start timeout would become the cluster's default, so each one that counts is written.
            spec["timeoutSeconds"] = rules.timeout_seconds
            spec["responseStartTimeoutSeconds"] = min(rules.response_start_timeout, rules.timeout_seconds)
            if rules.idle_timeout or deployed.idle_timeout:
                spec["idleTimeoutSeconds"] = rules.idle_timeout
        for name, value in spec.items():
            self._edit.set((*_TEMPLATE, "spec", name), value)

    def _has_annotation(self, spellings: tuple[str, ...]) -> bool:
        return any(self._edit.get(*_ANNOTATIONS, name) is not None for name in spellings)

    def _annotate(self, spellings: tuple[str, ...], text: str | None) -> None:
        self._annotate_at(_ANNOTATIONS, spellings, text)

    def _annotate_at(self, place: Path, spellings: tuple[str, ...], text: str | None) -> None:
        """Keeps the manifest's own spelling. Without one it writes the spelling that overrides the others."""
        edit = self._edit
        present = [name for name in spellings if edit.get(*place, name) is not None]
        if text is not None:
            edit.set((*place, (present or spellings)[0]), text)
        for name in spellings if text is None else present[1:]:
            edit.set((*place, name), None)

    def _patch_sidecar(self, has_new_resources: bool) -> None:
        sidecar = self._function.sidecar
        changed = changed_amounts(self._change, self._function, "sidecar.", self._was.sidecar, sidecar)
        # The percentage would move queue-proxy off what was simulated.
        if (changed or has_new_resources) and self._has_annotation(fields.SIDECAR_PERCENTAGE):
            self._annotate(fields.SIDECAR_PERCENTAGE, None)
            changed = amounts(sidecar)
        self._check_removals("sidecar.", changed)
        for key, amount in changed.items():
            self._annotate((fields.SIDECAR_ANNOTATIONS[key],), amount)

    def _check_removals(self, prefix: str, changed: Amounts) -> None:
        for manifest in self._change.draft.manifests:
            defaults = fields.DEFAULT_RESOURCES.get(str(manifest.name), {})
            for key in (prefix + key for key, amount in changed.items() if amount is None):
                if manifest.kind == "ConfigMap" and defaults.get(key) in manifest.settings:
                    self._change.reject(
                        self._function, key, f"{manifest.name} would put its {defaults[key]} back"
                    )

    def _container(self) -> tuple[Path, Object]:
        """The container that serves, and its place."""
        pod = object_at(self._edit.document, *_TEMPLATE, "spec")
        container, containers = main_container(pod), list_at(pod, "containers")
        name = text_at(container, "name")
        position = containers.index(container) if container in containers else 0
        return (*_CONTAINERS, Entry(name) if name else position), container

    def _patch_container(self, changed: Amounts) -> None:
        self._check_removals("", changed)
        change, function, edit = self._change, self._function, self._edit
        path, container = self._container()
        if sets_gomaxprocs(container) and change.take(function, "cpu.cores"):
            set_variable(edit, (*path, "env"), "GOMAXPROCS", threads(function))
        if container and change.take(function, "protocol"):
            port = {"containerPort": _DEFAULT_PORT} | object_at(next(iter(list_at(container, "ports")), {}))
            edit.set((*path, "ports"), [port | {"name": function.protocol}])
        if container and change.take(function, "gpu"):
            self._set_gpus((*path, "resources"), object_at(container, "resources"))
        if changed and not self._manifest_has_container():
            self._unpin_revision()
            edit = self._unknown_container_edit()
        set_amounts(edit, (*path, "resources"), changed)

    def _manifest_has_container(self) -> bool:
        return bool(list_at(self._edit.document, *_CONTAINERS))

    def _set_gpus(self, path: Path, resources: Object) -> None:
        """Kubernetes wants a limit, and any request to equal it."""
        stated = [
            (bound, name)
            for bound in resources
            for name in object_at(resources, bound)
            if GPU.fullmatch(name)
        ]
        for bound, name in stated or [("limits", "nvidia.com/gpu")]:
            self._edit.set((*path, bound, name), as_text(self._function.gpu or None))

    def _unknown_container_edit(self) -> Edit:
        """A JSON patch has to know which sections exist, so one for an unseen Service goes apart."""
        service = self._edit
        edit = self._change.edit(
            "the container of Knative Service", "ksvc", service.name, None, service.namespace
        )
        stated = {".".join(RESOURCES[key]): amount for key, amount in amounts(self._was).items() if amount}
        edit.document = nested({".".join(_CONTAINERS): [{"resources": nested(stated) or None}]})
        edit.notes.append("It takes the first container to have the resources that the experiment states.")
        return edit

    def _unpin_revision(self) -> None:
        """Knative rejects a changed template that keeps its name (VerifyNameChange)."""
        edit, path = self._edit, (*_TEMPLATE, "metadata", "name")
        pinned, traffic = edit.get(*path), list_at(edit.get("spec", "traffic"))
        edit.set(path, None)
        if pinned:
            edit.notes.append(
                f"The revision name {pinned} cannot be used again, so Knative chooses the next."
            )
        routes = [_following_latest(object_at(route), pinned) for route in traffic]
        if routes != traffic:
            edit.set(("spec", "traffic"), routes)
        if any(route.get("percent") and route.get("revisionName") for route in routes):
            edit.notes.append("spec.traffic sends requests to older revisions, which this does not change.")


def _following_latest(route: dict[str, JsonValue], pinned: str | None) -> dict[str, JsonValue]:
    """A route that sends requests to the pinned revision has to follow its successor."""
    if not (pinned and route.get("revisionName") == pinned and route.get("percent")):
        return route
    return {key: value for key, value in route.items() if key != "revisionName"} | {"latestRevision": True}
