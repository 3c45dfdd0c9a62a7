"""What deserves a word in a Knative run."""

import math
from collections.abc import Collection, Sequence

from sim.control.core.world import World
from sim.path.core.stages import ACTIVATOR_SLICE, COLD_START, ELSEWHERE, ROLLOUT
from sim.path.proxy.replica import Replica
from sim.platforms.knative.control.decision import TICK
from sim.platforms.knative.control.deployment import Deployment
from sim.schema.function import Function

_OVERSHOOT_FACTOR = 3
_FEWEST_SURPLUS_PODS = 5
_NOTABLE_PART_OF_TIME = 0.1


class OvershootWatch:
    """Compares the pods ordered during a wait for pods with those that the rest of that panic needed."""

    def __init__(self, world: World, deployment: Deployment) -> None:
        self._world = world
        self._deployment = deployment
        self._ordered = 0
        self._since = 0.0
        self._queued = 0
        self._needed = 0
        self._latest_need = 0
        self._clear_at = math.inf

    def see(self, panicking: bool, panic_average: float) -> None:
        if not (panicking or self._ordered):
            return
        deployment, now = self._deployment, self._world.env.now
        revision = deployment.revision
        self._latest_need = max(1, math.ceil(panic_average / deployment.rules.target))
        if panicking and revision.waiting and revision.shortage in (COLD_START, ROLLOUT):
            self._since = self._since if self._ordered else now
            self._ordered = max(self._ordered, deployment.fleet.desired)
            self._queued = max(self._queued, revision.waiting)
            self._needed, self._clear_at = 0, now + deployment.rules.panic_window + 2 * TICK
        elif now >= self._clear_at:
            self._needed = max(self._needed, self._latest_need)
        if not panicking:
            self.conclude()

    def conclude(self) -> None:
        needed = self._needed or self._latest_need
        if self._ordered >= max(_OVERSHOOT_FACTOR * needed, needed + _FEWEST_SURPLUS_PODS):
            remedy = "raise min-scale" + ("" if self._deployment.rules.max_scale else " or set max-scale")
            self._world.note(
                "overshoot",
                f"{self._queued:,} requests waiting for a pod to start counted as load, so the autoscaler "
                f"ordered {self._ordered:,} pods where its target then called for {needed:,}; {remedy}",
                since=self._since,
            )
        self._ordered, self._queued, self._needed, self._clear_at = 0, 0, 0, math.inf


def note_stranded_pods(world: World, deployments: Sequence[Deployment]) -> None:
    seconds = list(world.stage_times().seconds)
    revision = max(
        (each.revision for each in deployments), key=lambda each: each.waits_beside_free_slots.total()
    )
    waits, admitted = revision.waits_beside_free_slots.total(), int(revision.admitted)
    if not waits or seconds[ACTIVATOR_SLICE] <= _NOTABLE_PART_OF_TIME * sum(seconds[ELSEWHERE + 1 :]):
        return
    idle = sum(pod.arrivals == 0 for pod in revision.pods)
    [((pods, activators), _)] = revision.waits_beside_free_slots.most_common(1)
    is_uneven = pods % max(1, activators) > 0
    world.note(
        "stranded-pods",
        f"{waits / admitted:.0%} of requests waited at one activator while a pod had a free slot"
        + (f", and {idle} of {len(revision.pods)} pods got no request" if idle else "")
        + "; each activator uses only its own slice"
        + (f", and {pods:,} pods do not divide evenly among {activators:,}" if is_uneven else "")
        + ", so run fewer activators"
        + (" or a multiple of them in pods" if is_uneven else ""),
        since=0.0,
    )


def note_spare_activators(
    world: World, deployments: Sequence[Deployment], listed: Collection[Replica]
) -> None:
    in_path = {replica for deployment in deployments for replica in deployment.revision.in_path}
    spare = sum(replica.arrivals == 0 and replica not in in_path for replica in listed)
    if spare and any(replica.arrivals for replica in listed):
        busiest = max(deployments, key=lambda deployment: deployment.revision.admitted)
        world.note(
            "spare-activators",
            f"{spare} of {len(listed)} activators got no request, because Knative puts only "
            f"{len(busiest.revision.in_path)} in the path of a revision of this size; to use them all, "
            + busiest.rules.how_to_use(len(listed), len(busiest.fleet.ready)),
            since=0.0,
        )


def note_moved_start(world: World, function: Function, pods: int) -> None:
    if function.pods not in (None, pods):
        world.note(
            "scale-bounds",
            f"the run starts with {pods:,} pods, not {function.pods:,}, to keep within its scale bounds",
        )
