"""Kubernetes' HorizontalPodAutoscaler on CPU (pkg/controller/podautoscaler, v1.34)."""

import math
from collections.abc import Callable, Sequence

from sim.control.cluster.census import ServerT
from sim.control.cluster.fleet import Fleet
from sim.control.core.environment import Environment, Steps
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

    def __init__(self, settings: Hpa, initial: int) -> None:
        self._settings = settings
        self._proposals = [(0.0, initial)]
        self._changes: list[tuple[float, int]] = []

    def decide(self, now: float, current: int, proposal: int) -> int:
        settings = self._settings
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


class _MetricsServer:
    """Cores used by each pod between its last two samples; None for a pod that has had only one."""

    def __init__(self) -> None:
        self.cores: dict[object, float | None] = {}

    def publish(self, cores: dict[object, float | None]) -> None:
        self.cores = cores

    def scrape(
        self, env: Environment, fleet: Fleet[ServerT], settings: Hpa, cpu_seconds: Callable[[ServerT], float]
    ) -> Steps:
        before: dict[ServerT, float] = {}
        while True:
            used = {server: cpu_seconds(server) for server in fleet.ready.values()}
            cores = {s: (used[s] - before[s]) / settings.metric_window if s in before else None for s in used}
            env.later(settings.metric_lag, self.publish, cores)
            before = used
            yield env.timeout(settings.metric_window)


def run_hpa(
    env: Environment,
    fleet: Fleet[ServerT],
    settings: Hpa,
    request: float,
    cpu_seconds: Callable[[ServerT], float] = lambda server: server.cpu_seconds(),
) -> Steps:
    """Scales the fleet for ever. `request` is one pod's CPU request. A fleet at zero is left alone."""
    metrics = _MetricsServer()
    env.process(metrics.scrape(env, fleet, settings, cpu_seconds))
    stabilizer = Stabilizer(settings, fleet.desired)
    while True:
        current = fleet.desired
        if current > 0:
            sampled = [metrics.cores[server] for server in fleet.ready.values() if server in metrics.cores]
            loads = [cores / request for cores in sampled if cores is not None]
            missing = len(fleet.ready) - len(sampled)
            unready = len(fleet.members) - len(loads) - missing
            proposal = propose(current, settings.cpu_utilization, loads, unready, missing, settings.behavior)
            wanted = stabilizer.decide(env.now, current, proposal)
            if wanted != current:
                fleet.scale(wanted)
        yield env.timeout(settings.sync_period)
