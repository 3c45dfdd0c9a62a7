"""An Environment's generic pods (pkg/executor/executortype/poolmgr/gp.go, gp_pod.go)."""

from collections.abc import Callable
from dataclasses import dataclass

import simpy

from sim.control.core.world import World
from sim.engine.draws import Draws
from sim.engine.gauge import Gauge
from sim.path.core.stages import WARM_POOL
from sim.schema.platforms.fission import Executor

_NOTICEABLE_DELAY = 1.0
_CALLS_PER_REFILL = 2
"""The ReplicaSet controller releases the pod that was taken, and creates another."""


@dataclass(eq=False)
class GenericPod:
    is_ready: bool = False
    is_queued: bool = False
    is_taken: bool = False
    is_deleted: bool = False


class WarmPool:
    """A Deployment whose pods are offered through a work queue, when they run and again when Ready."""

    def __init__(
        self, world: World, settings: Executor, size: int, start_time: Draws, pre_stop: float, pods: Gauge
    ) -> None:
        self.size = size
        self.ready = 0
        self.starting = 0
        self.pending = 0
        """Pods that have no place on a node."""
        self.waiters: dict[Callable[[int], None], None] = {}
        """Each is told the `shortage` when that changes."""
        self.shortage = WARM_POOL
        """The stage that is to blame while the pool is empty."""
        self._world = world
        self._env = world.env
        self._settings = settings
        self._start_time = start_time
        self._pre_stop = pre_stop
        self._pods = pods
        self._placed: dict[GenericPod, None] = {}
        self._queue = simpy.Store(world.env)

    def fill(self) -> None:
        """Starts the run full, as far as the nodes have room."""
        nodes = self._world.nodes
        for _ in range(self.size):
            if nodes.room < 1:
                self._replace()
            else:
                nodes.room -= 1
                self.ready += 1
                self.offer(self._place(GenericPod(is_ready=True)))

    def draw(self) -> simpy.Event:
        """Gives the next pod in the queue, Ready or not, which must then be taken or offered again."""
        drawn = self._queue.get()
        drawn.callbacks.append(lambda event: setattr(event.value, "is_queued", False))
        return drawn

    def offer(self, pod: GenericPod) -> None:
        if not pod.is_queued and not pod.is_taken and not pod.is_deleted:
            pod.is_queued = True
            self._queue.put(pod)

    def take(self, pod: GenericPod) -> None:
        """Relabelling takes the pod out of its ReplicaSet, which starts another. It keeps its node."""
        self.ready -= 1
        self._give_up(pod)

    def renew(self) -> None:
        """The Deployment is deleted and made anew. Its old pods keep their nodes through their preStop."""
        self.ready = self.starting = 0
        self._queue.items.clear()
        for pod in list(self._placed):
            pod.is_deleted = True
            self._env.later(self._pre_stop, self._world.nodes.free)
            self._give_up(pod)

    def _place(self, pod: GenericPod) -> GenericPod:
        self._placed[pod] = None
        self._pods.up()
        return pod

    def _give_up(self, pod: GenericPod) -> None:
        del self._placed[pod]
        self._pods.down()
        self._replace()

    def _replace(self) -> None:
        self.pending += 1
        self._world.nodes.claim(object(), self._start)
        self._update_shortage()

    def _start(self) -> None:
        self.pending -= 1
        self.starting += 1
        self._update_shortage()
        pod, settings = self._place(GenericPod()), self._settings
        created, start_time = self._world.creation_delay(_CALLS_PER_REFILL), self._start_time.next()
        if created > max(start_time, _NOTICEABLE_DELAY):
            self._world.note(
                "pod-creation-rate",
                "warm pods waited longer to be created than to start, so a larger pool does not refill "
                "faster; see cluster.createQps",
            )
        self._env.later(created + start_time, self._turn_ready, pod)
        running = created + max(0.0, start_time - settings.readiness_delay)
        self._env.later(running + settings.enqueue_delay, self.offer, pod)

    def _turn_ready(self, pod: GenericPod) -> None:
        if pod.is_deleted:
            return
        pod.is_ready = True
        self.starting -= 1
        self.ready += 1
        self._update_shortage()
        self._env.later(self._settings.enqueue_delay, self.offer, pod)

    def _update_shortage(self) -> None:
        shortage = self._world.nodes.shortage if self.pending else WARM_POOL
        if shortage != self.shortage:
            self.shortage = shortage
            for tell in self.waiters:
                tell(shortage)
