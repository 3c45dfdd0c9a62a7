"""A Deployment: pods that start, turn ready, are listed as endpoints, crash, drain and go."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Generic

from sim.control.cluster.census import ServerT, ServerTotals
from sim.control.cluster.template import Template
from sim.control.core.environment import Steps
from sim.control.core.world import World
from sim.engine.draws import Draws

# The kubelet's crash back-off (pkg/kubelet/kubelet.go).
_FIRST_BACKOFF = 10.0
_LONGEST_BACKOFF = 300.0
_BACKOFF_FORGOTTEN_AFTER = 600.0


class State(Enum):
    PENDING = auto()
    STARTING = auto()
    READY = auto()
    DELETED = auto()


@dataclass(eq=False)
class Member(Generic[ServerT]):
    """One pod. Its `server` is the process now running in it, if any."""

    index: int
    uid: float
    template: Template[ServerT]
    state: State = State.PENDING
    server: ServerT | None = None
    ready_at: float = math.inf
    outdated: bool = False
    was_pending: bool = False
    backoff: float = 0.0


class Fleet(Generic[ServerT]):
    """The proxy's replicas, or the pods of one function."""

    def __init__(
        self,
        world: World,
        template: Template[ServerT],
        publish: Callable[[list[ServerT]], None],
        census: ServerTotals[ServerT],
    ) -> None:
        self.template = template
        """What new pods are made from."""
        self.desired = 0
        self.members: dict[Member[ServerT], None] = {}
        """All but the deleted, oldest first."""
        self.ready: dict[Member[ServerT], ServerT] = {}
        self.watchers: list[Callable[[], None]] = []
        """Called as soon as `ready` changes or a pending pod gets a node; endpoints follow after a lag."""
        self.is_deployment = True
        """False for bare pods, which `adopt` brings and nothing replaces."""
        self.listing_lag = self.removal_lag = world.experiment.cluster.endpoint_lag
        self.rollout_percent = 25
        """`maxSurge` and `maxUnavailable`, where the template leaves them out."""
        self._world = world
        self._env = world.env
        self._publish = publish
        self._census = census
        self._listed: dict[ServerT, None] = {}

    def populate(self, count: int) -> None:
        """Starts the run with this many pods ready and listed, as far as the nodes hold them."""
        nodes, size = self.template.nodes, self.template.size
        for _ in range(int(min(count, nodes.room / size))):
            nodes.room -= size
            self._listed[self._run(self.adopt())] = None
        self._publish(list(self._listed))
        self.scale(count)

    def scale(self, count: int) -> None:
        """Sets the number of pods wanted. New ones take their start time; surplus ones drain."""
        self.desired = operator.index(count)  # compiled readers would refuse numpy's integers
        self._reconcile()

    def restart(self) -> None:
        """Replaces every pod, at the pace of the rollout settings."""
        for member in list(self.members):
            member.outdated = True
            if not self.is_deployment:
                self.delete(member)
        self._reconcile()

    def stop(self, member: Member[ServerT], replace: bool = True) -> None:
        """Deletes one pod gracefully."""
        self.delete(member)
        self.scale(max(0, self.desired - (not replace)))

    def kill(self, member: Member[ServerT], replace: bool = True, silently: bool = False) -> None:
        """Kills a ready pod's process. The container restarts in place, after the crash back-off."""
        self._kill(member, replace, silently, member.template.start_time)

    def crash(self, server: ServerT, start_time: Draws) -> bool:
        """Kills a process, in a ready or a terminating pod. False if it is dead already."""
        if server not in self._census.live:
            return False
        member = next((member for member, running in self.ready.items() if running is server), None)
        if member is None:
            self.end_process(server)
        else:
            self._kill(member, True, False, start_time)
        return True

    def adopt(self) -> Member[ServerT]:
        """Takes in a starting pod that already has its place on a node; `make_ready` is up to the caller."""
        member = self._new_member()
        self._place(member)
        return member

    def make_ready(self, member: Member[ServerT]) -> None:
        """Does nothing if the pod has been deleted meanwhile."""
        if member.state is State.STARTING:
            self._env.later(self.listing_lag, self._list, member, self._run(member))
            self._tell_watchers()
            self._reconcile()

    def delete(self, member: Member[ServerT], delay: float = 0.0) -> None:
        """Takes the pod out of the endpoints and, after the delay, terminates it. Nothing replaces it."""
        was = member.state
        if was is State.DELETED:
            return
        del self.members[member]
        self._turn_unready(member, State.DELETED)
        template = member.template
        if was is State.PENDING:
            template.nodes.withdraw(member)
            return
        for gauge in template.gauges:
            gauge.down()
        if member.server is None:
            template.nodes.free(template.size)
        else:
            self._env.process(self._terminate(member.server, template, delay))

    def end_process(self, server: ServerT, silently: bool = False) -> None:
        """Kills a process, unless it is dead already."""
        if server in self._census.live:
            self._census.retire(server)
            server.kill(silently)

    def _kill(self, member: Member[ServerT], replace: bool, silently: bool, start_time: Draws) -> None:
        server = self.ready[member]
        if self._env.now - member.ready_at > _BACKOFF_FORGOTTEN_AFTER:
            member.backoff = 0.0
        self._turn_unready(member, State.STARTING)
        self.end_process(server, silently)
        member.server = None
        if replace and self.is_deployment:
            self._env.later(member.backoff + start_time.next(), self.make_ready, member)
            member.backoff = min(max(_FIRST_BACKOFF, 2 * member.backoff), _LONGEST_BACKOFF)
        else:
            self.stop(member, replace)

    def _reconcile(self) -> None:
        if not self.is_deployment:
            return
        outdated = [member for member in self.members if member.outdated]
        if not outdated and len(self.members) == self.desired:
            return
        surge = self._roll(outdated) if outdated else 0
        current = sum(not member.outdated for member in self.members)
        for _ in range(min(self.desired - current, self.desired + surge - len(self.members))):
            member = self._new_member()
            self.template.nodes.claim(member, partial(self._start, member), self.template.size)
            member.was_pending = member.state is State.PENDING
        if current > self.desired:
            candidates = [member for member in self.members if not member.outdated]
            candidates.sort(key=self._deletion_rank)
            for member in candidates[: current - self.desired]:
                self.delete(member)

    def _deletion_rank(self, member: Member[ServerT]) -> tuple[float, ...]:
        """The pending go first, then the unready, then those ready for the shortest time.

        Ages within one power of two are equal, and the UID decides (pkg/controller/controller_utils.go).
        """
        if member.state is not State.READY:
            return member.state.value, -member.ready_at, -member.index
        nanoseconds = int((self._env.now - member.ready_at) * 1e9)
        return member.state.value, nanoseconds.bit_length(), member.uid

    def _roll(self, outdated: list[Member[ServerT]]) -> int:
        """Deletes as many outdated pods as availability allows, and returns the allowed surge."""
        rollout, part = self.template.rollout, self.desired * self.rollout_percent / 100
        surge = math.ceil(part) if rollout.max_surge is None else rollout.max_surge
        unavailable = math.floor(part) if rollout.max_unavailable is None else rollout.max_unavailable
        fewest_ready = max(0, self.desired - (unavailable if surge else max(1, unavailable)))
        for member in outdated:
            if member.state is not State.READY or len(self.ready) > fewest_ready:
                self.delete(member)
        return surge

    def _new_member(self) -> Member[ServerT]:
        member: Member[ServerT] = Member(next(self._census.indexes), self._world.uids.next(), self.template)
        self.members[member] = None
        return member

    def _place(self, member: Member[ServerT]) -> None:
        member.state = State.STARTING
        for gauge in member.template.gauges:
            gauge.up()

    def _start(self, member: Member[ServerT]) -> None:
        self._place(member)
        delay = self._world.creation_delay() + member.template.start_time.next()
        self._env.later(delay, self.make_ready, member)
        if member.was_pending:
            self._tell_watchers()

    def _run(self, member: Member[ServerT]) -> ServerT:
        server = member.server = member.template.spawn(member.index)
        member.state = State.READY
        member.ready_at = self._env.now
        self.ready[member] = server
        self._census.ready += 1
        self._census.live[server] = None
        return server

    def _turn_unready(self, member: Member[ServerT], state: State) -> None:
        member.state = state
        server = self.ready.pop(member, None)
        if server is not None:
            self._census.ready -= 1
            self._env.later(self.removal_lag, self._unlist, server)
            self._tell_watchers()

    def _tell_watchers(self) -> None:
        for watcher in self.watchers:
            watcher()

    def _list(self, member: Member[ServerT], server: ServerT) -> None:
        if self.ready.get(member) is server:
            self._listed[server] = None
            self._publish(list(self._listed))

    def _unlist(self, server: ServerT) -> None:
        if server in self._listed:
            del self._listed[server]
            self._publish(list(self._listed))

    def _terminate(self, server: ServerT, template: Template[ServerT], delay: float) -> Steps:
        env, termination = self._env, template.termination
        for gauge in template.terminating:
            gauge.up()
        yield env.timeout(delay + termination.pre_stop)
        signalled = env.now
        killed_at = signalled + termination.quiet_period + termination.drain
        while env.now < (
            quiet_at := min(killed_at, max(signalled, server.last_arrival) + termination.quiet_period)
        ):
            yield env.at(quiet_at)
        if server in self._census.live:
            drained = env.event()
            server.stop_listening(drained.succeed)
            yield (drained | env.at(killed_at)) if server.present > 0 else drained
            self.end_process(server)
        for gauge in template.terminating:
            gauge.down()
        template.nodes.free(template.size)
