"""The Knative Pod Autoscaler's loop (pkg/autoscaler/scaling/multiscaler.go)."""

import math
from collections import defaultdict
from itertools import count

from sim.control.core.environment import Steps
from sim.control.core.world import World
from sim.engine.gauge import Gauge
from sim.platforms.knative.control.decision import TICK, at_creation, decide
from sim.platforms.knative.control.deployment import Deployment
from sim.platforms.knative.control.findings import OvershootWatch
from sim.platforms.knative.control.rules import Rules
from sim.platforms.knative.control.scaler import Scaler
from sim.platforms.knative.path.collector import Collector
from sim.platforms.knative.path.demand import Demand
from sim.platforms.knative.path.scraper import Scraper
from sim.platforms.knative.path.window import Window


class _Scaled:
    """What the autoscaler keeps for one revision."""

    def __init__(self, world: World, deployment: Deployment, demand: Demand) -> None:
        self.ready = ready = len(deployment.fleet.ready)
        self.deployment = deployment
        now = world.clock.now
        self.decision = at_creation(deployment.rules, now, ready)
        if deployment.is_new:  # nothing is decided until there is data
            self.decision = self.decision._replace(desired=deployment.fleet.desired)
        if ready <= max(deployment.rules.min_scale, deployment.rules.initial_scale or 0):
            # A new revision comes up with these pods, after its autoscaler was created with none.
            self.decision = self.decision._replace(panic_time=None, panic_peak=0)
        self.scaler = Scaler(deployment.rules, ready, now)
        self.overshoot = OvershootWatch(world, deployment)
        self.panicking = False
        self.reminder = 0
        """The second at which the last decision runs out, if it does. It replaces earlier ones."""
        self._demand = demand

    def see_ready(self) -> None:
        self.ready = len(self.deployment.fleet.ready)
        self.scaler.see_ready(self._demand.clock.now, self.ready)
        self._demand.call_for_decision()  # a tick at this very instant must see the change


class Autoscaler:
    """Decides for every revision each 2 s, but skips the ticks that could only repeat the last decision."""

    def __init__(self, world: World) -> None:
        self.panicking = Gauge(world.clock)
        self._world = world
        self._env = world.env
        self._clock = world.clock
        self._collector = Collector(world.clock, self._wake)
        self._samples = world.streams.uniform("knative.scraper")
        self._scaled: dict[int, _Scaled] = {}
        self._reminders: dict[int, list[Demand]] = defaultdict(list)

    def measure(self, index: int, rules: Rules) -> Demand:
        """A new revision's empty record of load."""
        by_rate = rules.metric == "rps"
        scraper = None if rules.burst_capacity == -1 else Scraper(by_rate, rules.stable_window, self._samples)
        window = Window(rules.stable_window, rules.weighted, rules.panic_window)
        return Demand(self._collector, index, by_rate, rules.target, window, scraper)

    def manage(self, deployment: Deployment, demand: Demand) -> None:
        if not self._scaled:
            self._collector.second = int(self._clock.now)
            self._env.process(self._run())
        scaled = self._scaled[demand.index] = _Scaled(self._world, deployment, demand)
        deployment.fleet.watchers.append(scaled.see_ready)
        self._apply(scaled, demand)

    def see_rules(self, deployment: Deployment, demand: Demand) -> None:
        scaled = self._scaled[demand.index]
        scaled.scaler.see_rules(deployment.rules, self._clock.now, scaled.ready)
        demand.call_for_decision()

    def conclude(self) -> None:
        for scaled in self._scaled.values():
            scaled.overshoot.conclude()

    def _run(self) -> Steps:
        for second in count(int(self._clock.now) + 1):
            yield self._env.at(float(second))
            for demand in self._reminders.pop(second, ()):
                if self._scaled[demand.index].reminder == second:
                    demand.call_for_decision()
            for demand in self._collector.collect(second, second % TICK == 0):
                self._tick(demand)

    def _wake(self, demand: Demand) -> None:
        demand.read(int(self._clock.now))
        self._tick(demand)

    def _tick(self, demand: Demand) -> None:
        scaled = self._scaled[demand.index]
        rules, ready = scaled.deployment.rules, scaled.ready
        if demand.has_data:
            scaled.decision = decide(
                rules, scaled.decision, self._clock.now, ready, demand.stable_average, demand.panic_average
            )
        self._apply(scaled, demand)
        scaled.overshoot.see(scaled.panicking, demand.panic_average)
        scaled.reminder = 0
        if (time := self._next_change(scaled, demand)) < math.inf:
            scaled.reminder = max(math.ceil(time), int(self._clock.now) + 1)
            self._reminders[scaled.reminder].append(demand)

    def _apply(self, scaled: _Scaled, demand: Demand) -> None:
        deployment, decision = scaled.deployment, scaled.decision
        rules = deployment.rules
        demand.asleep = decision.desired == 0
        panics_at = math.floor(rules.panic_threshold * max(1, scaled.ready))
        demand.calm_below = float(panics_at if decision.panic_time is None else 0)
        may_serve = decision.excess_burst_capacity >= 0
        if rules.custom:
            deployment.see_desired()
        elif not rules.is_fixed:
            self._scale(scaled)
            may_serve &= not scaled.scaler.inactive
            if decision.desired > rules.max_scale == deployment.fleet.desired > 0:
                self._world.note(
                    "max-scale", f"the autoscaler wanted more pods than max-scale, {rules.max_scale:,}"
                )
        if may_serve != deployment.may_serve:
            deployment.may_serve = may_serve
            deployment.reroute()

    def _scale(self, scaled: _Scaled) -> None:
        deployment = scaled.deployment
        current = deployment.fleet.desired
        pods = scaled.scaler.pods_for(
            self._clock.now, scaled.decision.desired, current, scaled.ready, deployment.routing.proxy_since
        )
        if pods != current:
            deployment.scale(pods)
        if scaled.panicking != (scaled.decision.panic_time is not None and deployment.is_reachable):
            scaled.panicking = not scaled.panicking
            (self.panicking.up if scaled.panicking else self.panicking.down)()

    def _next_change(self, scaled: _Scaled, demand: Demand) -> float:
        """The first time at which the same load and ready pods could have another result."""
        rules, decision, now = scaled.deployment.rules, scaled.decision, self._clock.now
        if rules.custom or (decision.desired > rules.max_scale > 0 and not rules.is_fixed):
            return now  # a process may scale it, or the finding on max-scale counts each tick
        if rules.is_fixed or not demand.has_data:
            return scaled.scaler.waits_until
        if decision.panic_time == now or (decision.delayed and decision.desired > 0):
            return now
        calm_at = math.inf if decision.panic_time is None else decision.panic_time + rules.stable_window
        return min(calm_at, scaled.scaler.waits_until)
