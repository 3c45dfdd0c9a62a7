"""The cluster's pools of nodes, and the cluster autoscaler (cluster-autoscaler/FAQ.md)."""

import math
from collections import deque
from collections.abc import Callable

from sim.control.core.environment import Environment, Steps
from sim.control.core.nodes import Nodes
from sim.engine.draws import Draws
from sim.engine.gauge import Gauge
from sim.engine.streams import Streams
from sim.path.core.stages import CLUSTER_GPUS, CLUSTER_PODS, NAMES, NODE_START
from sim.schema.experiment import Experiment
from sim.schema.function import Function

SCAN_INTERVAL = 10.0
_UNNEEDED_TIME = 600.0
"""`scale-down-unneeded-time`, and also `scale-down-delay-after-add`."""

Note = Callable[[str, str], None]


class NodePool(Nodes):
    """Nodes of one kind. The autoscaler adds them for pending pods, and takes back those that it added."""

    def __init__(self, capacity: int | None, unit: str, full: int, note: Note) -> None:
        super().__init__(capacity, self._note_shortage)
        self.shortage = self._full = full
        self._capacity = capacity or 0
        self._unit = unit
        self._note = note
        self._per_node = 1
        self._most_added = 0.0
        self._added = 0
        self._ordered = 0

    def autoscale(
        self, env: Environment, start_time: Draws, per_node: int, max_nodes: int | None, count: Gauge
    ) -> None:
        at_start = math.ceil(self._capacity / per_node)
        for _ in range(at_start):
            count.up()
        self._per_node = per_node
        self._most_added = max(0, (max_nodes or math.inf) - at_start)
        self._name_shortage()
        env.process(self._scan(env, start_time, count))

    def _scan(self, env: Environment, start_time: Draws, count: Gauge) -> Steps:
        spare: deque[float] = deque(maxlen=int(_UNNEEDED_TIME / SCAN_INTERVAL) + 1)
        while True:
            yield env.timeout(SCAN_INTERVAL)
            missing = math.ceil((self.wanted - self.room) / self._per_node) - self._ordered
            if missing > 0:
                spare.clear()
                self._order(env, start_time, count, missing)
            spare.append(self.room)
            if len(spare) == spare.maxlen and (
                unneeded := min(int(min(spare) // self._per_node), self._added)
            ):
                spare = deque((room - unneeded * self._per_node for room in spare), spare.maxlen)
                self._remove(count, unneeded)

    def _order(self, env: Environment, start_time: Draws, count: Gauge, missing: int) -> None:
        allowed = int(min(missing, self._most_added - self._added - self._ordered))
        self._ordered += allowed
        for _ in range(allowed):
            env.later(start_time.next(), self._add, count)
        if allowed < missing:
            self._note_full(self._most_added)

    def _add(self, count: Gauge) -> None:
        self._ordered -= 1
        self._added += 1
        count.up()
        self._name_shortage()
        self._make_room(self._per_node)

    def _remove(self, count: Gauge, nodes: int) -> None:
        self._added -= nodes
        self.room -= nodes * self._per_node
        for _ in range(nodes):
            count.down()
        self._name_shortage()

    def _name_shortage(self) -> None:
        self.shortage = NODE_START if self._added < self._most_added else self._full

    def _note_shortage(self) -> None:
        if self.shortage == NODE_START:
            self._note("node-start", "new pods stayed pending until the cluster autoscaler had added nodes")
        else:
            self._note_full(self._added)

    def _note_full(self, added: float) -> None:
        most = self._capacity + int(added) * self._per_node
        self._note(NAMES[self._full], f"the cluster is full at {most} {self._unit}, so new pods stay pending")


class NodePools:
    def __init__(self, env: Environment, experiment: Experiment, streams: Streams, note: Note) -> None:
        cluster = experiment.cluster
        self.general = NodePool(cluster.max_pods, "pods", CLUSTER_PODS, note)
        self._gpus = None if cluster.gpus is None else NodePool(cluster.gpus, "GPUs", CLUSTER_GPUS, note)
        self.count: Gauge | None = None
        """The nodes of the pools that have a cap, if the cluster autoscaler runs."""
        if cluster.node_start_time is None or not cluster.is_capped:
            return
        self.count = Gauge(env.clock)
        start_time = streams.durations("cluster.nodeStartTime", cluster.node_start_time)
        if cluster.max_pods is not None:
            self.general.autoscale(env, start_time, cluster.pods_per_node, cluster.max_nodes, self.count)
        if self._gpus is not None:
            revisions = [each for known in experiment.revisions().values() for each in known]
            per_node = cluster.gpus_per_node or max(1, *(each.settings.gpu for each in revisions))
            self._gpus.autoscale(env, start_time, per_node, cluster.max_nodes, self.count)

    def place_for(self, function: Function) -> tuple[Nodes, int]:
        """The pool of a function's pods, and the room that each takes there."""
        return (self._gpus, function.gpu) if self._gpus and function.gpu else (self.general, 1)
