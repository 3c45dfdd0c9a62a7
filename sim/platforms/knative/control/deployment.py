"""One revision's pods, and what follows when they change."""

import math

from sim.control.cluster.fleet import State
from sim.control.cluster.functions import Deployed
from sim.path.core import stages
from sim.platforms.knative.control.discovery import Discovery, Prober
from sim.platforms.knative.control.routing import Gateway, Routing
from sim.platforms.knative.control.rules import Rules
from sim.platforms.knative.path.revision import Revision
from sim.schema.kubernetes import Termination

_QUEUE_PER_SLOT = 10
"""queue-proxy's breaker lets this many wait for each one that runs (pkg/queue/sharedmain/)."""


class Total:
    """A sum over all revisions, and its peak."""

    def __init__(self) -> None:
        self.level = 0
        self._peak = 0

    def add(self, change: int) -> None:
        self.level += change
        self._peak = max(self._peak, self.level)

    def take_peak(self) -> int:
        peak, self._peak = self._peak, self.level
        return peak


def pods_at_start(rules: Rules, pods: int | None) -> int:
    """A run starts from a state that Knative could be in, so the bounds hold from the first instant."""
    if pods is None:
        pods = 1 if rules.initial_scale is None else rules.initial_scale
    return pods if rules.custom else rules.bounded(max(pods, not rules.scales_to_zero))


def termination_within(termination: Termination, grace_period: float) -> Termination:
    quiet = min(termination.quiet_period, grace_period)
    return termination.model_copy(
        update={"quiet_period": quiet, "drain": min(termination.drain, grace_period - quiet)}
    )


class Deployment:
    def __init__(
        self,
        gateway: Gateway,
        function: Deployed,
        rules: Rules,
        revision: Revision,
        prober: Prober,
        desired: Total,
        ready_pods: int | None,
    ) -> None:
        """`ready_pods` are those that the run starts with. A revision that is deployed later has None."""
        self.function = function
        self.rules = self._rules_when_reachable = rules
        self.is_new = ready_pods is None
        self.is_reachable = True
        self.revision = revision
        self.fleet = fleet = function.fleet
        self._gateway = gateway
        self._env = env = gateway.world.env
        self._all_desired = desired
        self._desired = 0
        self._unseen_change = False
        self._takes_over_until = -math.inf
        function.spec.breaker_slots = rules.concurrency
        function.spec.breaker_queue = _QUEUE_PER_SLOT * rules.concurrency
        fleet.populate(ready_pods or 0)
        fleet.watchers.append(self._notice_change)
        self.may_serve = rules.headroom(len(fleet.ready)) >= 0
        """Whether the autoscaler would take the activator out of the path."""
        self._discovery = Discovery(env, fleet, revision, prober, self._name_shortage)
        name = f"{function.settings.name}/{function.backend.index}"
        self.routing = Routing(gateway, revision, name, *self._wanted_routing())
        self._tell_autoscaler()
        self.scale(rules.pods_when_new if ready_pods is None else ready_pods)

    def set_reachable(self, is_reachable: bool) -> None:
        self.is_reachable = is_reachable
        self.rules = self._rules_when_reachable if is_reachable else self._rules_when_reachable.unreachable()
        self.routing.set_counted(is_reachable)

    def take_over(self) -> None:
        """Its share of the traffic has risen. A shortage of pods within a stable window is the rollout's."""
        self._takes_over_until = self._env.now + self.rules.stable_window
        self._name_shortage()

    def scale(self, pods: int) -> None:
        self.fleet.scale(pods)
        self.see_desired()

    def see_desired(self) -> None:
        self._all_desired.add(self.fleet.desired - self._desired)
        self._desired = self.fleet.desired
        self._name_shortage()

    def reroute(self) -> None:
        self.routing.ask_for(*self._wanted_routing())

    def _wanted_routing(self) -> tuple[bool, int]:
        ready, listed = len(self.fleet.ready), self._gateway.proxies.entry.replicas
        serve = ready > 0 and (self.may_serve or not listed)
        # With no subset yet in 2019, every activator was in the path.
        return serve, 2**31 if self.revision.activators.of_2019 else self.rules.activators(ready)

    def _notice_change(self) -> None:
        """Hundreds of pods can go at one instant, and are dealt with together."""
        if not self._unseen_change:
            self._unseen_change = True
            self._env.later(0, self._see_change)

    def _see_change(self) -> None:
        self._unseen_change = False
        self._discovery.see_ready()
        self._tell_autoscaler()
        self.see_desired()
        self.reroute()

    def _tell_autoscaler(self) -> None:
        ready, demand = self.fleet.ready, self.revision.demand
        if demand is not None:
            demand.headroom = self.rules.headroom(len(ready))
            demand.set_ready(list(ready.values()), [member.ready_at for member in ready])

    def _name_shortage(self) -> None:
        self.revision.set_shortage(self._shortage())

    def _shortage(self) -> int:
        fleet, now = self.fleet, self._env.now
        unready = fleet.members.keys() - fleet.ready.keys() if len(fleet.members) > len(fleet.ready) else ()
        is_rollout = now < self._takes_over_until or self.revision.shortage == stages.ROLLOUT
        if self._discovery.unconfirmed or any(
            member.state is State.STARTING and member.ready_at > now for member in unready
        ):
            return stages.ROLLOUT if is_rollout else stages.COLD_START
        if unready:
            pending = any(member.state is State.PENDING for member in unready)
            return fleet.template.nodes.shortage if pending else stages.POD_DOWN
        if self.revision.pods:
            return stages.ELSEWHERE
        return stages.POD_DOWN if self.rules.is_fixed else stages.COLD_START
