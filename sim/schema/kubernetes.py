"""Settings that any Kubernetes workload has: CPU, autoscaling, rollout and termination."""

import math
from typing import Literal, Self

from pydantic import Field, model_validator

from sim.schema import limits
from sim.schema.base import DERIVED, Count, Number, PositiveCount, PositiveDuration, Settings
from sim.schema.distribution import INSTANT, Distribution
from sim.schema.errors import SettingError
from sim.schema.units import Cores, Duration, Ratio

NO_ROOM_BESIDE_IDLE = "this leaves no CPU for requests; write less than the cores and the limit"


class GarbageCollection(Settings):
    """Spells in which a process's work is slower, because it pays for collecting garbage as it goes."""

    share: Number = Field(ge=0, le=0.5)
    """The part of the process's CPU time that goes into collecting. `perRequest` includes it."""
    cycle: PositiveDuration
    """The mean CPU time of one collection. Each takes from half to one and a half times this."""
    slowdown: Number = Field(default=4.0, ge=2, le=1e6)
    """How many times as long work takes during a collection. A large factor stops the world."""


class Cpu(Settings):
    cores: PositiveCount = Field(default=1, le=limits.CORES, json_schema_extra=DERIVED)
    """Threads that can run at once (GOMAXPROCS). Absent: what the runtime chooses from `limit`, or with no
    limit the cores of its host or of `cluster.nodeCores`."""
    limit: Cores | None = None
    """The container's CPU limit: a quota for each 100 ms, shared by its threads. Absent: none."""
    request: Cores | None = None
    """The container's CPU request: what an HPA measures against, and what a plan pays for. Absent:
    `limit`."""
    per_request: Distribution = INSTANT
    """CPU time that one request costs on a busy CPU."""
    per_kib: Duration = Field(default=0.0, alias="perKiB")
    """CPU time for each KiB of a request's `load.bodySize`, on top of `perRequest`."""
    per_wake: Duration = 0.0
    """Extra CPU time when work finds a core idle: the wake-up, a poll of its own, and cold caches. It makes a
    request dearer at light load."""
    idle: Cores = 0.0
    """CPU that is used with no load at all, and so is lost to requests."""
    scheduling: Literal["fifo", "shared"] = Field(default="fifo", json_schema_extra=DERIVED)
    """Whether work waits for a core in arrival order, or all of it shares the cores, as the kernel's threads
    do. Absent: `shared` for a function with a `server`, and otherwise `fifo`."""
    gc: GarbageCollection | None = None
    """Garbage collection. Absent: none."""

    @property
    def usable_cores(self) -> float:
        return min(self.cores, self.limit or self.cores)

    @model_validator(mode="after")
    def _leaves_room_for_work(self) -> Self:
        if self.limit is not None and self.limit < 0.001:
            raise SettingError("limit", "write at least 1m, or null for no limit")
        cores = self.cores if "cores" in self.model_fields_set else math.inf
        if self.idle > 0.99 * min(cores, self.limit or cores):
            raise SettingError("idle", NO_ROOM_BESIDE_IDLE)
        return self


class HpaPolicy(Settings):
    type: Literal["Pods", "Percent"]
    """Whether `value` counts pods or a percentage of them."""
    value: PositiveCount
    """The largest change in one period."""
    period_seconds: PositiveCount
    """The period."""


class HpaRules(Settings):
    stabilization_window_seconds: Count | None = None
    """Absent: 0 for scaling up and 300 for scaling down."""
    select_policy: Literal["Max", "Min", "Disabled"] = "Max"
    """Which policy applies: the one that allows most, or least, or none."""
    policies: tuple[HpaPolicy, ...] = ()
    """Absent: up by 4 pods or 100% in 15 s, down by 100% in 15 s."""
    tolerance: Ratio = 0.1
    """How far CPU use may stray from the target in this direction before the HPA acts, as in 0.05 or 50m."""


class HpaBehavior(Settings):
    scale_up: HpaRules = HpaRules()
    """Limits on growth."""
    scale_down: HpaRules = HpaRules()
    """Limits on shrinking."""


class Hpa(Settings):
    """A HorizontalPodAutoscaler on CPU."""

    min_replicas: PositiveCount = Field(default=1, le=limits.PODS)
    """The fewest replicas."""
    max_replicas: PositiveCount = Field(le=limits.PODS)
    """The most replicas."""
    cpu_utilization: PositiveCount = 80
    """The target, as a percentage of the CPU request."""
    behavior: HpaBehavior | None = None
    """Kubernetes' `spec.behavior`. Absent: growth to at most double or 4, and 300 s of stabilization."""
    sync_period: PositiveDuration = Field(default=15.0, ge=0.1)
    """Time between decisions."""
    metric_window: PositiveDuration = Field(default=15.0, ge=0.1)
    """Time between the two samples of which CPU use is the rate."""
    metric_lag: Duration = 7.5
    """How old a sample is when the HPA can first read it."""

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.max_replicas < self.min_replicas:
            raise SettingError("maxReplicas", f"write at least minReplicas, {self.min_replicas}")
        return self


class Termination(Settings):
    pre_stop: Duration = 0.0
    """How long a deleted pod goes on serving before it stops listening."""
    quiet_period: Duration = 0.0
    """After `preStop`, it also listens until no request has come for this long, as queue-proxy does."""
    drain: Duration = 30.0
    """How long requests in flight then get before the process is killed."""


class Rollout(Settings):
    max_surge: Count | None = None
    """Pods above the replica count during a rolling restart. Absent: 25%, rounded up."""
    max_unavailable: Count | None = None
    """Ready pods below the replica count during a rolling restart. Absent: 25%, rounded down."""

    @model_validator(mode="after")
    def _can_progress(self) -> Self:
        if self.max_surge == 0 and self.max_unavailable == 0:
            raise SettingError("maxSurge", "maxSurge and maxUnavailable cannot both be 0; raise one")
        return self


class Workload(Settings):
    """What the proxy and a function share as Deployments."""

    host: str | None = None
    """An entry of `hosts` whose cores it shares. Absent: cores of its own."""
    start_time: Distribution = Distribution.model_validate("3s")
    """From creating a pod to its being ready."""
    hpa: Hpa | None = None
    """Scales it on CPU; needs `cpu.request`. Absent: no HPA."""
    termination: Termination = Termination()
    """What a deleted pod does."""
    rollout: Rollout = Rollout()
    """The pace of a rolling restart."""


class Cluster(Settings):
    endpoint_lag: Duration = 0.5
    """From a pod turning ready, or going, to its callers' knowing."""
    node_cores: PositiveCount = Field(default=4, le=limits.CORES)
    """The CPUs of a node: how many threads a container with no CPU limit and no `host` can run."""
    max_pods: Count | None = None
    """The most function pods, a warm pool's included, that the nodes at the start hold. Absent: no cap."""
    gpus: Count | None = None
    """The GPUs of the nodes at the start. They are a pool of their own, so pods with a `gpu` then do not
    count towards `maxPods`. Absent: no cap."""
    node_start_time: Distribution | None = None
    """From the cluster autoscaler's order of a node until pods can start on it. Absent: no node is added."""
    pods_per_node: PositiveCount = 1
    """The function pods that one node holds."""
    gpus_per_node: PositiveCount | None = None
    """The GPUs of one node. Absent: those of the largest pod."""
    max_nodes: PositiveCount | None = None
    """The most nodes in each pool, those at the start included. Absent: no cap."""
    create_qps: PositiveCount = 20
    """Pods that the controller manager creates in a second, once its burst is spent."""
    create_burst: PositiveCount = 30
    """Pods that it can create at once. Replacing a pod taken from Fission's warm pool counts as two."""

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        for key, room in (("maxPods", self.max_pods), ("gpus", self.gpus)):
            if room == 0 and self.node_start_time is None:
                raise SettingError(key, "no pod could ever start; write 1 or more, or set nodeStartTime")
        return self

    @property
    def is_capped(self) -> bool:
        return self.max_pods is not None or self.gpus is not None

    def unused(self) -> dict[str, str]:
        keys = ("podsPerNode", "gpusPerNode", "maxNodes")
        if not self.is_capped:
            return dict.fromkeys(("nodeStartTime", *keys), "without maxPods or gpus every pod has room")
        return {} if self.node_start_time else dict.fromkeys(keys, "without nodeStartTime no node is added")


class Host(Settings):
    cores: PositiveCount = Field(le=limits.CORES)
    """Cores shared by everything placed on this host."""
    busy: Cores = 0.0
    """CPU that other processes take from them, such as Kubernetes itself or a load generator."""

    @model_validator(mode="after")
    def _leaves_room_for_work(self) -> Self:
        if self.busy > 0.99 * self.cores:
            raise SettingError("busy", "this leaves no CPU for requests; write less than the cores")
        return self
