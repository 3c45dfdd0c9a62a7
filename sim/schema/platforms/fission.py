"""Fission's settings. Names follow its CRDs and Helm chart, and defaults are those of v1.27.0."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from sim.schema import limits
from sim.schema.base import Count, Number, PositiveCount, PositiveDuration, Settings, Share
from sim.schema.distribution import Distribution, fixed
from sim.schema.errors import SettingError
from sim.schema.kubernetes import Cpu, HpaBehavior
from sim.schema.units import Duration

_FORCED_POOLSIZE = 3
_DEFAULT_CPU_TARGET = 80


def _with_unit(value: object) -> object:
    is_whole = isinstance(value, int | float | str) and str(value).removesuffix(".0").isdecimal()
    return f"{value}s" if is_whole else value


def _as_word(value: object) -> object:
    return ("on" if value else "off") if isinstance(value, bool) else value


Seconds = Annotated[PositiveDuration, BeforeValidator(_with_unit)]
"""A duration that Fission's CRDs write as a bare number of seconds."""


class ProvisionedWindow(Settings):
    start: Duration
    """When it opens, from the start of the run. Upstream this is a cron expression."""
    duration: PositiveDuration
    """How long it stays open."""
    target: Count = Field(le=limits.PODS)
    """The target meanwhile. Of overlapping windows the highest holds."""


class ProvisionedConcurrency(Settings):
    target: Count = Field(default=0, le=limits.PODS)
    """Pods that are specialized ahead of demand and never reaped."""
    windows: tuple[ProvisionedWindow, ...] = ()
    """Times with another target."""


class Streaming(Settings):
    """A Function's `spec.streaming`, since v1.26 (pkg/router/stream.go)."""

    idle_timeout_seconds: Count = 60
    """The longest wait for the first byte, a cold start included, and between two chunks. 0: 60."""
    max_duration_seconds: Count = 0
    """The longest that a request may take in all. 0: no limit."""

    @property
    def idle_timeout(self) -> float:
        return float(self.idle_timeout_seconds or 60)


class FissionFunction(Settings):
    """A Function and its Environment (pkg/apis/core/v1/types.go)."""

    executor: Literal["poolmgr", "newdeploy", "container"] = "poolmgr"
    """`ExecutorType`: pods from a warm pool, or a Deployment behind a Service."""
    function_timeout: Seconds = 60.0
    """The deadline of each attempt on a pod and, separately, of asking the executor for one."""
    streaming: Streaming | None = None
    """Replaces `functionTimeout` on the pod with its own two limits, and keeps a request's slot to the last
    byte. Absent: the slot is free from the first byte."""
    idletimeout: Seconds = 120.0
    """A pod unused for this long is reaped; a Deployment is scaled to `minScale`."""
    specialization_timeout: Seconds = 120.0
    """How long the executor tries to get a pod. As upstream, less than 120 s counts as 120 s."""
    requests_per_pod: PositiveCount = 1
    """Requests admitted to one pod at once: by each router through the index, or in all by the executor."""
    concurrency: PositiveCount = 500
    """The most pods, specialized or in progress. It does not count requests."""
    concurrency_enforcement: Literal["strict"] | None = Field(default=None, alias="concurrency-enforcement")
    """The annotation `fission.io/concurrency-enforcement`: `strict` always asks the executor."""
    retain_pods: Count = 0
    """The reaper leaves this many pods. It creates none."""
    once_only: bool = False
    """Each request specializes a pod of its own."""
    provisioned_concurrency: ProvisionedConcurrency | None = None
    """Pods kept specialized; needs `fission.executor.provisionedConcurrency.enabled`."""
    specialization_time: Distribution = fixed("100ms")
    """From taking a warm pod to its being able to serve: relabelling, fetching and loading the code."""
    environment: str | None = Field(default=None, min_length=1)
    """Functions that name the same one share its warm pool. Absent: one pool for all that name none and
    agree on `poolsize` and `startTime`."""
    environment_version: Literal[1, 2, 3] = 3
    """The Environment's `spec.version`. Below 3 the pool size is forced to 3."""
    poolsize: Count = Field(default=3, le=limits.PODS)
    """Generic pods that the environment keeps warm. Each one taken is replaced in `startTime`."""
    min_scale: Count | None = Field(default=None, le=limits.PODS)
    """The fewest pods of a Deployment; 0 lets it scale to zero. Absent: 1, or with no `maxScale` either,
    `pods`."""
    max_scale: Count | None = Field(default=None, le=limits.PODS)
    """The most pods of a Deployment; its HPA needs `cpu.request`. Absent or 0: `minScale`."""
    target_cpu_percent: PositiveCount = Field(default=_DEFAULT_CPU_TARGET, alias="targetCPUPercent")
    """The HPA's target, as a percentage of the CPU request. As upstream, 100 and above are ignored."""
    hpa_metrics_cpu_percent: PositiveCount | None = Field(default=None, alias="hpaMetricsCPUPercent")
    """A CPU target under `hpaMetrics`, which may be 100 or above. Of the two targets the lower one wins; with
    neither it is 80."""
    hpa_behavior: HpaBehavior | None = None
    """The HPA's `spec.behavior`."""

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.max_scale and self.max_scale < (self.min_scale or 0):
            raise SettingError("maxScale", f"write at least minScale, {self.min_scale}")
        return self

    @property
    def warm_pods(self) -> int:
        """The pool size that takes effect (poolmgr/common.go)."""
        return self.poolsize if self.environment_version >= 3 else _FORCED_POOLSIZE

    @property
    def cpu_target(self) -> int:
        """The HPA's target that takes effect (pkg/executor/util/hpa/hpa.go)."""
        legacy = self.target_cpu_percent if self.target_cpu_percent < 100 else None
        return min(filter(None, (legacy, self.hpa_metrics_cpu_percent)), default=_DEFAULT_CPU_TARGET)

    def unused(self) -> dict[str, str]:
        if self.executor != "poolmgr":
            keys = (
                "requestsPerPod concurrency concurrency-enforcement retainPods onceOnly poolsize "
                "provisionedConcurrency specializationTime environment environmentVersion"
            )
            found = dict.fromkeys(keys.split(), f"only poolmgr uses it, and the executor is {self.executor}")
            if self.target_cpu_percent >= 100:
                found["targetCPUPercent"] = "Fission ignores 100 and above; see hpaMetricsCPUPercent"
            return found
        keys = "minScale maxScale targetCPUPercent hpaMetricsCPUPercent hpaBehavior"
        found = dict.fromkeys(keys.split(), "poolmgr has no Deployment to scale; see `executor`")
        if self.warm_pods != self.poolsize:
            found["poolsize"] = "Fission forces it to 3 when the Environment's version is below 3"
        if self.once_only:
            keys = "requestsPerPod concurrency concurrency-enforcement"
            found |= dict.fromkeys(keys.split(), "with onceOnly each request gets a new pod")
        return found


class RoundTrip(Settings):
    """The dial ladder (pkg/router/transport.go)."""

    timeout: PositiveDuration = 0.05
    """The first dial deadline and the first back-off. It is not a response timeout."""
    timeout_exponent: PositiveCount = Field(default=2, le=100)
    """Each rung multiplies both by this."""
    max_retries: PositiveCount = Field(default=10, le=100)
    """Attempts in all."""
    jitter: Share = 0.2
    """Each back-off is lengthened at random by up to this part."""


class EndpointSliceCache(Settings):
    """Each router's own index of ready pods (pkg/router/endpointcache)."""

    mode: Annotated[Literal["on", "off"], BeforeValidator(_as_word)] = "on"
    """`on` admits from the index, and stands for `executor.functionServices.enabled` too. `off` asks the
    executor for every poolmgr request."""
    endpoint_lb: bool = Field(default=False, alias="endpointLB")
    """Sends a Deployment's requests to its least loaded pod instead of its Service."""
    publication_lag: Distribution = Distribution.model_validate({"uniform": ["10ms", "150ms"]})
    """From specializing a pod to the routers' seeing it. The default is RFC-0002's estimate."""
    quarantine_ttl: Duration = Field(default=30.0, alias="quarantineTTL")
    """How long a pod that failed a dial is passed over, unless the endpoints change first. 0: no limit."""
    strikes: PositiveCount = 1
    """Dial timeouts that quarantine a pod. A refusal does so at once."""

    def unused(self) -> dict[str, str]:
        keys = ("endpointLB", "publicationLag", "quarantineTTL", "strikes") if self.mode == "off" else ()
        return dict.fromkeys(keys, "the index's mode is off")


class Rpc(Settings):
    """The router's calls to the executor (pkg/executor/client, pkg/utils/httpretry)."""

    time: Distribution = Distribution.model_validate({"exponential": "500us"})
    """The round trip of a call, apart from the executor's cache. An UnTap takes as long to land, and
    races its client's next call."""
    cpu: Distribution = fixed("100us")
    """Router CPU time for a call and its UnTap."""
    retries: Count = Field(default=4, le=30)
    """Retries after a 429, a 5xx or a broken connection."""
    backoff: Duration = 1.0
    """The wait before the first retry; each later one doubles it."""
    timeout: PositiveDuration | None = None
    """The deadline of a look-up, retries included. Absent: `functionTimeout`."""


class Router(Settings):
    """pkg/router and the chart's values.yaml."""

    round_trip: RoundTrip = RoundTrip()
    """The dial ladder."""
    endpoint_slice_cache: EndpointSliceCache = EndpointSliceCache()
    """The index."""
    rpc: Rpc = Rpc()
    """Calls to the executor."""
    shared_transport: bool = True
    """False, as before v1.26, makes a connection for each request whatever `proxy.transport` says."""
    untap_leak: bool = True
    """The bug of v1.25 to v1.27: after a function's first specialization, slots that the executor allots
    are never given back, until the router restarts."""
    svc_address_max_retries: PositiveCount = 5
    """Dial timeouts on one address before the router resolves again."""
    svc_address_update_timeout: PositiveDuration = 30.0
    """How long a request waits for another's look-up of a cached address."""
    svc_address_ttl: PositiveDuration = Field(default=60.0, alias="svcAddressTTL")
    """How long a router keeps an address."""
    refusal_drops_address: bool = False
    """Whether a refused dial drops the cached address, as in v1.10."""
    single_pod: bool = False
    """As in v1.10: poolmgr gives a function one pod, with no limit on requests, and routers cache it."""
    error_status: Literal[500, 502] = 500
    """What a client gets when no pod could be had or reached."""
    cap_status: Literal[429, 500] = 429
    """What a client gets when the executor keeps refusing at the `concurrency` cap."""


class KubeClient(Settings):
    """The executor's token bucket for the Kubernetes API. The defaults are client-go's."""

    qps: Number = Field(default=5.0, ge=1e-3, le=limits.RATE)
    """Calls a second."""
    burst: PositiveCount = 10
    """Calls that it can make at once."""
    calls_per_specialization: PositiveCount = Field(default=3, le=100)
    """The relabelling, and then the served label and the Ready status."""


class Provisioner(Settings):
    """poolmgr/provisioner.go, on main."""

    enabled: bool = False
    """Whether a function's `provisionedConcurrency` is acted on."""
    max_per_function: PositiveCount = 20
    """The highest target."""
    max_inflight_per_function: PositiveCount = 4
    """Specializations that it runs at once for one function."""
    reconcile_interval: PositiveDuration = Field(default=30.0, ge=0.1)
    """Time between its passes."""

    def unused(self) -> dict[str, str]:
        keys = () if self.enabled else ("maxPerFunction", "maxInflightPerFunction", "reconcileInterval")
        return dict.fromkeys(keys, "provisioned concurrency is not enabled")


class Executor(Settings):
    """pkg/executor and the chart's values.yaml. `cacheTime` and `startTime` are costs, not upstream's."""

    cpu: Cpu = Cpu()
    """The executor's CPU. `perRequest` is the cost of one look-up and its UnTap."""
    host: str | None = None
    """An entry of `hosts` whose cores it shares. Absent: cores of its own."""
    cache_time: Distribution = fixed("10us")
    """How long one look-up or UnTap holds the cache, which serves them one at a time."""
    max_pending_specializations: Count = 0
    """Specializations of one function past which EnsureCapacity answers 429. 0: no limit."""
    specialization_concurrency: Count = 0
    """Specializations at once, of all functions. 0: no limit."""
    pod_ready_timeout: PositiveDuration = 300.0
    """How long a specialization waits for a warm pod. It is noticed only when a pod is drawn."""
    enqueue_delay: Duration = 0.1
    """From a change in a generic pod to its being offered to those who wait."""
    readiness_delay: Duration = 1.0
    """The last part of a generic pod's `startTime`, in which it runs but is not Ready. Whoever draws it then
    goes to the back of the line."""
    object_reaper_interval: PositiveDuration = Field(default=5.0, ge=0.1)
    """Time between the reaper's passes."""
    first_poll: PositiveDuration = Field(default=1.0, ge=0.001)
    """The first wait for a Deployment that scales from zero; each later one is 1.5 times as long, to 1 s."""
    hpa_counts_sidecar: bool = False
    """Whether a function's HPA measures the whole pod, as before v1.25, or only the function's container."""
    cpu_gate: bool = False
    """With metrics-server, look-ups skip a pod above 85% of its CPU limit, or with no limit, any busy one."""
    kube_client: KubeClient | None = None
    """The rate limit on the Kubernetes API; `{}` is client-go's default. The models have their chart's."""
    background_writes: bool = False
    """Whether a specialization replies before its API calls after the first."""
    provisioned_concurrency: Provisioner = Provisioner()
    """Keeps pods specialized ahead of demand."""
    start_time: Distribution = fixed("4s")
    """From an event's stopping or restarting the executor to its successor's taking over."""
    adopt_existing_resources: bool = False
    """Whether a new executor keeps its predecessor's pods. If not it deletes them, warm pools included."""

    def unused(self) -> dict[str, str]:
        return {} if self.kube_client else {"backgroundWrites": "API calls wait only with a kubeClient"}


class Environment(Settings):
    """What the functions that name one Environment share."""

    poolsize: Count = Field(le=limits.PODS)
    """Generic pods that it keeps warm. It replaces the `poolsize` of each of its functions."""


class Fission(Settings):
    """The router and the executor. The router's replicas, CPU, pool and rollout are under `proxy`."""

    router: Router = Router()
    """Helm's `router` section, and what differs between releases."""
    executor: Executor = Executor()
    """Helm's `executor` section, and what differs between releases."""
    environments: dict[str, Environment] = Field(default_factory=dict)
    """By the name that functions give as their `environment`. `*` stands for all that are not named."""
