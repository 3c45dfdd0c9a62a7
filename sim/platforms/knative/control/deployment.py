"""One revision's pods, and what follows when they change."""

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
    ) -> None:
        self.function = function
        self.rules = rules
        self.revision = revision
        self.fleet = fleet = function.fleet
        self._gateway = gateway
        self._env = env = gateway.world.env
        self._all_desired = desired
        self._desired = 0
        self._unseen_change = False
        function.spec.breaker_slots = rules.concurrency
        function.spec.breaker_queue = _QUEUE_PER_SLOT * rules.concurrency
        fleet.populate(pods_at_start(rules, function.settings.pods))
        fleet.watchers.append(self._notice_change)
        self.may_serve = rules.headroom(len(fleet.ready)) >= 0
        """Whether the autoscaler would take the activator out of the path."""
        self._discovery = Discovery(env, fleet, revision, prober, self._name_shortage)
        name = f"{function.settings.name}/{function.backend.index}"
        self.routing = Routing(gateway, revision, name, *self._wanted_routing())
        self._tell_autoscaler()
        self.see_desired()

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
        if self._discovery.unconfirmed or any(
            member.state is State.STARTING and member.ready_at > now for member in unready
        ):
            return stages.COLD_START
        if unready:
            pending = any(member.state is State.PENDING for member in unready)
            return stages.CLUSTER_PODS if pending else stages.POD_DOWN
        if self.revision.pods:
            return stages.ELSEWHERE
        return stages.POD_DOWN if self.rules.is_fixed else stages.COLD_START
