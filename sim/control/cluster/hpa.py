"""Kubernetes' HorizontalPodAutoscaler (pkg/controller/podautoscaler, v1.34)."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Generic

from sim.control.cluster.census import ServerT
from sim.control.cluster.fleet import Fleet
from sim.control.core.environment import Environment, Steps
from sim.path.pods.pod import Pod
from sim.schema.kubernetes import Hpa, HpaBehavior, HpaPolicy, HpaRules

_DOWNSCALE_STABILIZATION = 300


def _policy(kind: str, value: int) -> HpaPolicy:
    return HpaPolicy.model_validate({"type": kind, "value": value, "periodSeconds": 15})


_DEFAULT_UP = (_policy("Pods", 4), _policy("Percent", 100))
_DEFAULT_DOWN = (_policy("Percent", 100),)


def propose(
    current: int,
    target: int,
    loads: Sequence[float],
    unready: int,
    missing: int,
    behavior: HpaBehavior | None = None,
) -> int:
    """The replica count that the metric asks for. `loads` are each counted pod's usage over its request."""
    rules = behavior or HpaBehavior()

    def is_tolerated(ratio: float) -> bool:
        return 1 - rules.scale_down.tolerance <= ratio <= 1 + rules.scale_up.tolerance

    def ratio_of(values: Sequence[float]) -> float:
        return math.floor(100 * sum(values) / len(values) + 1e-9) / target

    if not loads:
        return current
    ratio = ratio_of(loads)
    if not missing and not (unready and ratio > 1):
        return current if is_tolerated(ratio) else math.ceil(ratio * len(loads) - 1e-9)
    # Pods without a usable sample are assumed to argue against the change.
    assumed = [0.0] * (missing + unready) if ratio > 1 else [max(1.0, target / 100)] * missing
    cautious = ratio_of([*loads, *assumed])
    if is_tolerated(cautious) or (cautious > 1) != (ratio > 1):
        return current
    proposal = math.ceil(cautious * (len(loads) + len(assumed)) - 1e-9)
    return max(proposal, current) if cautious > 1 else min(proposal, current)


class Stabilizer:
    """Turns proposals into replica counts: stabilization windows, rate limits, minimum and maximum."""

    def __init__(self, settings: Hpa, initial: int, now: float = 0.0) -> None:
        self.settings = settings
        self._proposals = [(now, initial)]
        self._changes: list[tuple[float, int]] = []

    def decide(self, now: float, current: int, proposal: int) -> int:
        settings = self.settings
        # Kubernetes allows windows of an hour at most.
        self._proposals = [*(entry for entry in self._proposals if entry[0] > now - 3600), (now, proposal)]
        self._changes = [entry for entry in self._changes if entry[0] > now - 3600]
        if settings.behavior is None:
            wanted = min(max(self._recent(now, _DOWNSCALE_STABILIZATION)), max(2 * current, 4))
        else:
            wanted = self._by_behavior(now, current, settings.behavior.scale_up, settings.behavior.scale_down)
        wanted = min(max(wanted, settings.min_replicas), settings.max_replicas)
        if wanted != current:
            self._changes.append((now, wanted - current))
        return wanted

    def _recent(self, now: float, window: float) -> list[int]:
        return [count for time, count in self._proposals if time > now - window or time == now]

    def _by_behavior(self, now: float, current: int, up: HpaRules, down: HpaRules) -> int:
        down_window = down.stabilization_window_seconds
        floor = min(self._recent(now, up.stabilization_window_seconds or 0))
        ceiling = max(self._recent(now, _DOWNSCALE_STABILIZATION if down_window is None else down_window))
        wanted = min(max(current, floor), ceiling)
        if wanted > current:
            return min(wanted, current + self._largest_step(now, current, up, 1))
        return max(wanted, current - self._largest_step(now, current, down, -1))

    def _largest_step(self, now: float, current: int, rules: HpaRules, direction: int) -> int:
        if rules.select_policy == "Disabled":
            return 0
        steps = []
        for policy in rules.policies or (_DEFAULT_UP if direction > 0 else _DEFAULT_DOWN):
            changed = sum(change for time, change in self._changes if time > now - policy.period_seconds)
            start = current - changed
            allowed = policy.value if policy.type == "Pods" else math.ceil(start * policy.value / 100)
            steps.append(allowed - direction * changed)
        return max(0, max(steps) if rules.select_policy == "Max" else min(steps))


@dataclass(frozen=True)
class Metric(Generic[ServerT]):
    """What an HPA reads of a pod, and the amount that counts as 100%."""

    read: Callable[[ServerT], float]
    request: Callable[[ServerT], float]
    is_counter: bool = True
    """Whether the use is the rate at which the reading rises, as with CPU seconds, or the reading itself."""


def _pod_request(pod: Pod) -> float:
    function = pod.spec.settings
    return function.cpu.request + (function.sidecar.cpu.request or 0.0) if function.cpu.request else 0.0


POD_CPU = Metric[Pod](lambda pod: pod.cpu_seconds(), _pod_request)
CONTAINER_CPU = Metric[Pod](
    lambda pod: pod.cpu.used_seconds() if pod.cpu else 0.0, lambda pod: pod.spec.settings.cpu.request or 0.0
)


class HorizontalPodAutoscaler(Generic[ServerT]):
    """`scale` is how it sets the number of pods, if not directly."""

    def __init__(
        self,
        env: Environment,
        fleet: Fleet[ServerT],
        settings: Hpa,
        metric: Metric[ServerT],
        scale: Callable[[int], None] | None = None,
    ) -> None:
        self._env = env
        self._fleet = fleet
        self._metric = metric
        self._scale = scale or fleet.scale
        self._stabilizer = Stabilizer(settings, fleet.desired, env.now)
        self._use: dict[ServerT, float | None] = {}
        """What metrics-server has of each pod; None for one that has had only its first sample."""

    def update(self, settings: Hpa) -> None:
        """Takes new settings, and keeps its history."""
        self._stabilizer.settings = settings

    def run(self) -> Steps:
        """Scales the fleet for ever. A fleet at zero is left alone."""
        fleet, stabilizer = self._fleet, self._stabilizer
        self._env.process(self._scrape())
        while True:
            current = fleet.desired
            if (
                current > 0
                and (wanted := stabilizer.decide(self._env.now, current, self._propose())) != current
            ):
                self._scale(wanted)
            yield self._env.timeout(stabilizer.settings.sync_period)

    def _propose(self) -> int:
        fleet, settings = self._fleet, self._stabilizer.settings
        sampled = {server: self._use[server] for server in fleet.ready.values() if server in self._use}
        counted = {server: use for server, use in sampled.items() if use is not None}
        requests = list(map(self._metric.request, counted))
        if not (requests and all(requests)):
            return fleet.desired
        request = fmean(requests)  # Kubernetes divides the sums, and requests differ during a rolling update
        loads = [use / request for use in counted.values()]
        missing = len(fleet.ready) - len(sampled)
        unready = len(fleet.members) - len(loads) - missing
        return propose(fleet.desired, settings.cpu_utilization, loads, unready, missing, settings.behavior)

    def _scrape(self) -> Steps:
        settings, metric = self._stabilizer.settings, self._metric
        before: dict[ServerT, float] = {}
        while True:
            read = {server: metric.read(server) for server in self._fleet.ready.values()}
            rates = {s: (read[s] - before[s]) / settings.metric_window if s in before else None for s in read}
            self._env.later(settings.metric_lag, setattr, self, "_use", rates if metric.is_counter else read)
            before = read
            yield self._env.timeout(settings.metric_window)


def run_hpa(env: Environment, fleet: Fleet[ServerT], settings: Hpa, request: float) -> Steps:
    """Scales a fleet whose pods all have this CPU request."""
    metric = Metric[ServerT](lambda server: server.cpu_seconds(), lambda server: request)
    return HorizontalPodAutoscaler(env, fleet, settings, metric).run()
