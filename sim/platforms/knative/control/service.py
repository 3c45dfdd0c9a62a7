"""A Knative Service with several revisions: when each gets traffic, and when no route reaches it any more."""

import math
from collections.abc import Callable
from functools import partial

from sim.control.cluster.rollouts import Rollouts
from sim.control.core.environment import Steps
from sim.control.core.world import World
from sim.path.proxy.split import Split
from sim.platforms.knative.control.deployment import Deployment
from sim.platforms.knative.control.traffic import Traffic, rollout_steps
from sim.schema.units import format_duration

_TOO_FEW = 0.5
"""A revision that takes over with this part of the pods that had its traffic, or less, is worth a finding."""


class Service:
    def __init__(
        self,
        world: World,
        revisions: list[Deployment],
        percentages: tuple[int, ...],
        ingress_delay: float,
        split: Split,
        rollouts: Rollouts,
        set_reachable: Callable[[Deployment, bool], None],
    ) -> None:
        self.revisions = revisions
        self._world = world
        self._env = world.env
        self._traffic = Traffic(percentages)
        self._delay = ingress_delay
        self._rollouts = rollouts
        self._set_reachable = set_reachable
        self._split = revisions[0].function.backend.split = split
        self._awaited: int | None = None
        """The newest revision, until it is ready."""
        self._at_ingress = self._traffic.shares()
        self._is_under_way = False
        self._follow(self._at_ingress, False)

    def deploy(self, deployment: Deployment, percent: int | None) -> None:
        """The others keep the traffic until the new revision is ready. One still awaited is given up."""
        number = self._awaited = len(self.revisions)
        self.revisions.append(deployment)
        if not self._is_under_way:
            self._is_under_way = True
            self._rollouts.under_way.up()
        if percent is None:
            self._publish()
        else:
            self.set_percent(percent)
        deployment.fleet.watchers.append(partial(self._see_ready, number))
        self._env.later(deployment.rules.progress_deadline, self._fail, number)
        self._see_ready(number)

    def set_percent(self, percent: int) -> None:
        self._traffic.set_percent(percent, self._awaited is not None)
        self._publish()

    def _see_ready(self, number: int) -> None:
        deployment, traffic = self.revisions[number], self._traffic
        if number != self._awaited or len(deployment.fleet.ready) < deployment.rules.ready_at_pods:
            return
        self._awaited = None
        duration = deployment.rules.rollout_duration
        traffic.add_latest(number, duration >= 1)
        if traffic.is_rolling_out:
            self._env.process(self._roll_out(number, *rollout_steps(duration, traffic.percent, self._delay)))
        else:
            self._note_sudden_move(deployment)
        self._publish()

    def _roll_out(self, number: int, interval: float, points: int) -> Steps:
        """The steps follow the clock alone, from when the ingress has reported the first 1% as ready."""
        yield self._env.timeout(self._delay + interval)
        while self._traffic.latest == number and self._traffic.is_rolling_out:
            self._traffic.step(points)
            self._publish()
            yield self._env.timeout(interval)

    def _fail(self, number: int) -> None:
        if number == self._awaited:
            deployment = self.revisions[number]
            self._awaited = None
            self._rollouts.failed += 1
            self._world.note(
                "rollout-failed",
                f"a new revision of {deployment.function.settings.name} never got traffic, because only "
                f"{len(deployment.fleet.ready):,} of its {deployment.rules.ready_at_pods:,} pods were ready "
                f"at the progress-deadline of {format_duration(deployment.rules.progress_deadline)}",
            )
            self._publish()

    def _publish(self) -> None:
        is_last = self._awaited is None and not self._traffic.is_rolling_out
        self._env.later(self._delay, self._follow, self._traffic.shares(), is_last)

    def _follow(self, shares: dict[int, float], is_last: bool) -> None:
        """The ingress has the shares."""
        routed = {number: share for number, share in shares.items() if share > 0}
        backends = [self.revisions[number].function.backend for number in routed]
        self._split.set_shares(backends, [float(share) for share in routed.values()])
        named = {*shares, *self._traffic.shares(), self._awaited}
        for number, deployment in enumerate(self.revisions):
            self._set_reachable(deployment, number in named)
            if shares.get(number, 0) > self._at_ingress.get(number, 0):
                deployment.take_over()
        self._at_ingress = shares
        if is_last and self._is_under_way and self._awaited is None and not self._traffic.is_rolling_out:
            self._is_under_way = False
            self._rollouts.under_way.down()

    def _note_sudden_move(self, deployment: Deployment) -> None:
        percent, ready = self._traffic.percent, len(deployment.fleet.ready)
        before = sum(
            len(self.revisions[number].fleet.ready) for number, share in self._at_ingress.items() if share
        )
        needed = math.floor(before * percent / 100)
        if needed > 1 and ready <= _TOO_FEW * needed:
            self._world.note(
                "sudden-rollout",
                f"the traffic of {needed:,} pods of {deployment.function.settings.name} moved at once to a "
                f"new revision that had {ready:,}; raise min-scale, or set rollout-duration",
            )
