"""Knative's settings, under the names of its ConfigMaps, annotations and revision fields."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator

from sim.schema import limits
from sim.schema.base import DERIVED, Count, Number, PositiveCount, PositiveDuration, Settings
from sim.schema.distribution import INSTANT, Distribution
from sim.schema.errors import SettingError
from sim.schema.units import Duration

_PREFIXES = ("autoscaling.knative.dev/", "serving.knative.dev/")
_SYNONYMS = {
    "container-concurrency": "containerConcurrency",
    "timeout-seconds": "timeoutSeconds",
    "revision-timeout-seconds": "timeoutSeconds",
    "response-start-timeout-seconds": "responseStartTimeoutSeconds",
    "revision-response-start-timeout-seconds": "responseStartTimeoutSeconds",
    "idle-timeout-seconds": "idleTimeoutSeconds",
    "revision-idle-timeout-seconds": "idleTimeoutSeconds",
    "window": "stable-window",
    "target-utilization": "target-utilization-percentage",
    "pod-autoscaler-class": "class",
}
_SCALING_ONLY = (
    "min-scale",
    "max-scale",
    "activation-scale",
    "max-scale-up-rate",
    "max-scale-down-rate",
    "scale-down-delay",
    "panic-threshold-percentage",
    "enable-scale-to-zero",
    "scale-to-zero-grace-period",
    "scale-to-zero-pod-retention-period",
)
_KPA_ONLY = (
    *(key for key in _SCALING_ONLY if key not in ("min-scale", "max-scale")),
    "target-utilization-percentage",
    "panic-window-percentage",
    "metric-aggregation-algorithm",
    "target-burst-capacity",
)
METRICS_OF_CLASS = {
    "kpa": ("concurrency", "rps"),
    "custom": ("concurrency", "rps"),
    "hpa": ("cpu", "memory"),
}
"""The metrics that each class of autoscaler can scale on, its default first."""


def _spelling(name: str) -> str:
    hyphenated = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\w)_(?=\w)", "-", name).lower().rstrip("_")
    return _SYNONYMS.get(hyphenated, hyphenated)


def _algorithm(value: object) -> object:
    return _spelling(value) if isinstance(value, str) else value


def _autoscaler_class(value: object) -> object:
    return value.removesuffix(".autoscaling.knative.dev") if isinstance(value, str) else value


def _whole_seconds(value: object) -> object:
    """`config-network` holds a bare number of seconds, and the annotation a duration."""
    return f"{value}s" if isinstance(value, int | str) and str(value).isdecimal() else value


def _whole_traffic(percentages: tuple[int, ...]) -> tuple[int, ...]:
    if sum(percentages) != 100:
        raise ValueError(f"these add up to {sum(percentages)}; write percentages that add up to 100")
    return percentages


def _window(seconds: float) -> float:
    if not 6 <= seconds <= 3600 or seconds % 1:
        raise ValueError("write whole seconds from 6s to 1h")
    return seconds


def _up_to_an_hour(seconds: float) -> float:
    if seconds > 3600:
        raise ValueError("write at most 1h")
    return seconds


def _burst_capacity(value: float) -> float:
    if value < 0 and value != -1:
        raise ValueError("write 0 or more, or -1 to keep the activator in the path")
    return value


_Pods = Annotated[Count, Field(le=limits.PODS)]
_Target = Annotated[Number, Field(ge=0.01, le=1e9)]
_Rate = Annotated[Number, Field(gt=1, le=1e9)]
_Wait = Annotated[Duration, AfterValidator(_up_to_an_hour)]


class KnativeRevision(Settings):
    """A revision's fields and annotations, and the ConfigMap keys that apply to it.

    `minScale`, `min-scale` and `autoscaling.knative.dev/min-scale` are one key. What a function leaves
    out comes from the top-level `knative`, and then from Knative's defaults.
    """

    model_config = ConfigDict(alias_generator=_spelling)

    container_concurrency: Count | None = None
    """Requests that queue-proxy lets into the container at once. Absent: 0, which is no limit."""
    timeout_seconds: PositiveCount | None = None
    """A request gets a 504 after this, queueing included, and a stream is ended. Absent: 300."""
    response_start_timeout_seconds: Count | None = None
    """A request gets a 504 if its first byte has not come by then. 0: off. Absent: the top-level
    `timeoutSeconds`, or 300, so a function with a longer timeout must set this too."""
    idle_timeout_seconds: Count | None = None
    """The longest wait for the first byte, and between two chunks of a stream. Absent or 0: off."""
    class_: Annotated[Literal["kpa", "hpa", "custom"], BeforeValidator(_autoscaler_class)] | None = None
    """`hpa` leaves the number of pods to Kubernetes, and `custom` to a process of your own. Absent: `kpa`."""
    metric: Literal["concurrency", "rps", "cpu", "memory"] | None = None
    """What the autoscaler scales on; the last two need the class `hpa`. Absent: `concurrency`, or `cpu`."""
    target: _Target | None = None
    """The metric's value for one full pod; for `cpu` a percentage of the request, and for `memory` MiB.
    Absent: `containerConcurrency` or the metric's default, and 80 for `cpu`."""
    container_concurrency_target_default: _Target | None = None
    """`target` for concurrency where `containerConcurrency` is 0. Absent: 100."""
    requests_per_second_target_default: _Target | None = None
    """`target` for `rps`. Absent: 200."""
    target_utilization_percentage: Annotated[Number, Field(ge=1, le=100)] | None = None
    """The part of `target` that the autoscaler aims for, under either metric. Absent: the next key."""
    container_concurrency_target_percentage: Annotated[Number, Field(gt=0, le=100)] | None = None
    """The same for concurrency only; 1 or less is a fraction. Absent: 70."""
    stable_window: Annotated[Duration, AfterValidator(_window)] | None = None
    """The long average; the annotation is `window`. Absent: 60s."""
    panic_window_percentage: Annotated[Number, Field(ge=1, le=100)] | None = None
    """The short average, as a part of the long one. Absent: 10."""
    panic_threshold_percentage: Annotated[Number, Field(gt=0, le=1e9)] | None = None
    """Panic when the short average wants this percentage of the ready pods. Absent: 200."""
    metric_aggregation_algorithm: (
        Annotated[Literal["linear", "weighted-exponential"], BeforeValidator(_algorithm)] | None
    ) = None
    """How both averages weigh their seconds. Absent: `linear`."""
    max_scale_up_rate: _Rate | None = None
    """One decision asks for at most this many times the ready pods. Absent: 1000."""
    max_scale_down_rate: _Rate | None = None
    """One decision asks for at least the ready pods divided by this. Absent: 2."""
    scale_down_delay: _Wait | None = None
    """The highest decision of this long holds. Absent: 0s."""
    target_burst_capacity: Annotated[Number, Field(le=1e12), AfterValidator(_burst_capacity)] | None = None
    """The activator is in the path while spare capacity is below this. -1: always; 0: only with no pods.
    Absent: 211."""
    min_scale: _Pods | None = None
    """The fewest pods. Absent: 0."""
    max_scale: _Pods | None = None
    """The most pods. Absent: 0, which is no limit."""
    initial_scale: _Pods | None = None
    """The fewest pods until that many have been ready once. Absent: 1, or `pods` if that is set."""
    activation_scale: Annotated[PositiveCount, Field(le=limits.PODS)] | None = None
    """The fewest pods while there is any load. Absent: 1."""
    enable_scale_to_zero: bool | None = None
    """Whether the last pod may go. Absent: true."""
    scale_to_zero_grace_period: PositiveDuration | None = None
    """How long the activator must have been in the path before the last pod goes. Absent: 30s."""
    scale_to_zero_pod_retention_period: _Wait | None = None
    """How long the last pod stays after the decision to remove it. Absent: 0s."""
    progress_deadline: PositiveDuration | None = None
    """A new revision that is not ready by then fails, and 30 s later an idle one whose pod has not come up
    may go back to zero. Absent: 600s."""
    rollout_duration: Annotated[Duration, BeforeValidator(_whole_seconds)] | None = None
    """The time over which traffic moves to a new revision, in whole seconds. Absent: 0s, all at once."""
    traffic: Annotated[tuple[Count, ...], Field(max_length=100), AfterValidator(_whole_traffic)] | None = None
    """A split at the start: the percentages of revisions with these same settings, the latest last, as in
    `[90, 10]`. Absent: one revision."""
    activator_capacity: Annotated[Number, Field(ge=1, le=1e12)] | None = None
    """Capacity that one activator is taken to serve. It only sizes the subset in the path. Absent: 100."""
    allow_zero_initial_scale: bool | None = None
    """Whether Knative's webhook, and so a plan, admits `initial-scale: 0`. Absent: false."""
    max_scale_limit: Count | None = None
    """The highest `max-scale` that the webhook, and so a plan, admits. Absent: 0, which is no limit."""
    container_concurrency_max_limit: PositiveCount | None = None
    """The highest `containerConcurrency` that the webhook, and so a plan, admits. Absent: 1000."""
    allow_container_concurrency_zero: bool | None = None
    """Whether the webhook, and so a plan, admits `containerConcurrency: 0`. Absent: true."""
    max_revision_timeout_seconds: PositiveCount | None = None
    """The highest `timeoutSeconds` that the webhook, and so a plan, admits. Absent: 600."""

    @classmethod
    def canonical_key(cls, key: str) -> str:
        """The one spelling of a key. An unknown key is returned as it is."""
        name = key
        for prefix in _PREFIXES:
            name = name.removeprefix(prefix)
        known = _spelling(name)
        return known if known in map(_spelling, cls.model_fields) else key

    @model_validator(mode="before")
    @classmethod
    def _one_spelling(cls, value: object) -> object:
        if not isinstance(value, dict):
            return value
        written: dict[str, object] = {}
        for key in value:
            if (first := written.setdefault(cls.canonical_key(str(key)), key)) != key:
                raise SettingError(str(key), f"this is the same key as {first}; remove one")
        return {canonical: value[key] for canonical, key in written.items()}

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        for key, floor in (("min-scale", self.min_scale), ("activation-scale", self.activation_scale)):
            if self.max_scale and floor and floor > self.max_scale:
                raise SettingError("max-scale", f"write at least {key}, {floor}, or 0 for no limit")
        return self

    def unused(self) -> dict[str, str]:
        """Why each key that has no effect here has none."""
        reasons: dict[str, str] = {}
        if self.metric == "rps":
            for key in ("container-concurrency-target-default", "container-concurrency-target-percentage"):
                reasons[key] = "the metric is rps; set target or target-utilization-percentage"
        if self.enable_scale_to_zero is False or self.min_scale:
            for key in ("scale-to-zero-grace-period", "scale-to-zero-pod-retention-period"):
                reasons[key] = "the revision never scales to zero"
        if self.class_ == "hpa":
            reasons |= dict.fromkeys(
                _KPA_ONLY, "the class is hpa, and only Knative's own autoscaler reads it"
            )
        if self.class_ == "custom":
            reasons |= dict.fromkeys(_SCALING_ONLY, "the class is custom, so only your process scales it")
        return reasons


class Knative(KnativeRevision):
    """The activator, and defaults for every revision as in `config-autoscaler` and `config-defaults`."""

    activator: Literal["current", "july-2019"] = "current"
    """`july-2019` has one ClusterIP host, a probe before each request, and a bounded breaker."""
    routing: Literal["pods", "cluster-ip"] = "pods"
    """`cluster-ip` is the fallback where pods cannot be reached directly, as in a mesh."""
    slicing: Literal["exclusive", "shared"] = "exclusive"
    """Each pod left over after equal slices goes to one activator; before June 2023 they were `shared`."""
    ingress_balancing: Literal["random", "round-robin", "two-choices", "least-in-flight", "service"] = Field(
        default="round-robin", json_schema_extra=DERIVED
    )
    """How the ingress picks a pod in serve mode. `service` is a random pod for each connection. Absent:
    `two-choices` behind Istio, and otherwise `round-robin`."""
    mode_switch_delay: Duration | None = None
    """From a change of mode to the ingress following it. Absent: `cluster.endpointLag`."""
    probe_frequency: PositiveDuration = 0.2
    """Time between an activator's probes of a pod that is starting."""
    probe_timeout: PositiveDuration = 0.3
    """How long an activator waits for a probe's answer. It never finds a pod that takes longer to reach."""
    probe_cache: bool = False
    """`july-2019` only: skip the probe before each request until the revision next has no pods."""
    probe_time: Distribution = INSTANT
    """`july-2019` only: how long queue-proxy takes to answer a probe, apart from the dial and the trip."""
    probe_cpu: Distribution = INSTANT
    """`july-2019` only: the activator's CPU time for one probe, on top of `proxy.cpu.perDial`."""

    def unused(self) -> dict[str, str]:
        # A function may override the metric or the minimum, so only what holds for all of them is told.
        reasons: dict[str, str] = {}
        if self.activator == "july-2019":
            for key in ("routing", "slicing", "probe-frequency", "probe-timeout"):
                reasons[key] = "the activator of July 2019 sends everything to the ClusterIP"
            return reasons
        for key in ("probe-cache", "probe-time", "probe-cpu"):
            reasons[key] = "only the activator of July 2019 probes before each request"
        if self.routing == "cluster-ip":
            reasons["slicing"] = "pods are not sliced when requests go to the ClusterIP"
        return reasons
