"""The edits of an InferenceService. KServe undoes any edit of the Knative Services that it makes."""

from pydantic import JsonValue

from sim.importers.documents import Object, object_at
from sim.importers.manifests.manifest import Manifest
from sim.platforms.change import Change
from sim.platforms.deployment import Amounts, as_text
from sim.platforms.edits import Edit, Path
from sim.platforms.knative import fields
from sim.platforms.knative.control.rules import Rules
from sim.platforms.knative.kserve.drafting import DEFAULT_RESOURCES, component_of
from sim.platforms.knative.kserve.manifests import COMPONENTS, FIELD_OF, KIND, container_of
from sim.platforms.knative.service_patches import ServiceEditor
from sim.schema.function import Function

_SHARED = ("metadata", "annotations")
_HIGHEST_CPU_TARGET = 100


class ComponentEditor(ServiceEditor):
    def __init__(self, change: Change, function: Function, manifest: Manifest) -> None:
        self._inference_service = manifest
        self._component = ("spec", component_of(manifest, function.name))
        super().__init__(change, function)

    def _service_edit(self) -> Edit:
        return self._change.edit(KIND, "inferenceservice", self._function.name, self._inference_service)

    def _patch_template(self) -> None:
        super()._patch_template()
        change, function, batch = self._change, self._function, self._function.batch
        is_switched = (batch is None) != (self._was.batch is None)
        if not (change.take(function, "batch.maxSize", "batch.maxLatency") or is_switched):
            return
        if batch is None:
            self._edit.set((*self._component, "batcher"), None)
            return
        milliseconds = round(1000 * batch.max_latency)
        if abs(milliseconds - 1000 * batch.max_latency) > 1e-6:
            change.reject(function, "batch.maxLatency", "KServe takes only whole milliseconds")
        self._edit.set((*self._component, "batcher", "maxBatchSize"), batch.max_size)
        self._edit.set((*self._component, "batcher", "maxLatency"), milliseconds)

    def _set_key(self, key: str, value: JsonValue) -> None:
        rules, field = self._rules, (*self._component, FIELD_OF.get(key, ""))
        if key == "class" and rules.uses_hpa != self._deployed.uses_hpa:
            self._reject(key, "KServe checks every component against one class; change it by hand")
        elif key == "min-scale":
            self._edit.set(field, rules.min_scale)
        elif key == "max-scale":
            if not rules.max_scale and Rules.of(self._change.after.knative).max_scale:
                self._reject(key, "to KServe, maxReplicas: 0 means the cluster's max-scale")
            self._edit.set(field, value or None)
        elif key in FIELD_OF:
            self._set_scale_field(key, value)
        elif key != "class":
            if key == "initial-scale" and value == 0 and not self._cluster.allow_zero_initial_scale:
                self._reject(key, "KServe drops 0, unless knative.allow-zero-initial-scale is true")
            super()._set_key(key, value)

    def _set_scale_field(self, key: str, value: JsonValue) -> None:
        """`scaleMetric` and `scaleTarget` override the annotations, but hold less than those do."""
        field, spellings, text = (*self._component, FIELD_OF[key]), fields.ANNOTATIONS[key], as_text(value)
        is_in_use = self._edit.get(*field) is not None
        is_free = not (self._has_annotation(spellings) or self._rules.uses_hpa)
        is_too_high = self._rules.metric == "cpu" and self._rules.total > _HIGHEST_CPU_TARGET
        fits = text is not None and (key == "metric" or (text.isdecimal() and not is_too_high))
        if text is not None and fits and (is_in_use or is_free):
            self._edit.set(field, text if key == "metric" else int(text))
        else:
            self._edit.set(field, None)
            self._annotate(spellings, text)

    def _patch_spec(self, values: dict[str, JsonValue], deployed: Rules) -> None:
        rules = self._rules
        if "containerConcurrency" in values:
            self._edit.set((*self._component, "containerConcurrency"), rules.concurrency)
        if values.keys() & {"timeoutSeconds", "responseStartTimeoutSeconds"}:
            if 0 < rules.response_start_timeout < rules.timeout_seconds:
                self._reject("responseStartTimeoutSeconds", "KServe has one timeout; vary timeoutSeconds")
            self._edit.set((*self._component, "timeout"), rules.timeout_seconds)
        if "idleTimeoutSeconds" in values and rules.idle_timeout != deployed.idle_timeout:
            self._reject("idleTimeoutSeconds", "an InferenceService has no field for it")

    def _has_annotation(self, spellings: tuple[str, ...]) -> bool:
        places = (_SHARED, (*self._component, "annotations"))
        return any(self._edit.get(*place, name) is not None for place in places for name in spellings)

    def _annotate(self, spellings: tuple[str, ...], text: str | None) -> None:
        """Of several components, each first gets its own copy of an annotation that they share."""
        edit = self._edit
        places = [("spec", each, "annotations") for each in COMPONENTS if edit.get("spec", each)]
        own = (*self._component, "annotations")
        if len(places) == 1 and all(edit.get(*own, name) is None for name in spellings):
            self._annotate_at(_SHARED, spellings, text)
            return
        for name in spellings:
            if (shared := edit.get(*_SHARED, name)) is not None:
                edit.set((*_SHARED, name), None)
                for place in (place for place in places if edit.get(*place, name) is None):
                    edit.set((*place, name), shared)
        self._annotate_at(own, spellings, text)

    def _container(self) -> tuple[Path, Object]:
        path, container = container_of(object_at(self._edit.document, *self._component))
        return (*self._component, *path), container

    def _manifest_has_container(self) -> bool:
        return True

    def _check_removals(self, prefix: str, changed: Amounts) -> None:
        super()._check_removals(prefix, changed)
        for key in (key for key, amount in changed.items() if amount is None and not prefix):
            self._change.reject(self._function, key, f"KServe would put its {DEFAULT_RESOURCES[key]} back")

    def _unpin_revision(self) -> None:
        """KServe leaves the names of revisions to Knative."""
        if self._edit.get(*self._component, "canaryTrafficPercent") not in (None, 100):
            self._edit.notes.append(
                "The new revision gets only canaryTrafficPercent of the traffic. The plan holds once you "
                "have promoted it."
            )

    def _set_rollout_duration(self, text: str | None) -> None:
        self._annotate(fields.ROLLOUT_DURATION[:1], text)

    def _set_traffic(self, percentages: tuple[int, ...]) -> None:
        if len(percentages) > 2:
            self._reject("traffic", "KServe splits traffic between two revisions at most")
        canary = percentages[-1] if len(percentages) > 1 else None
        self._edit.set((*self._component, "canaryTrafficPercent"), canary)
