"""What a Deployment makes its pods from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

from sim.control.cluster.census import ServerT
from sim.control.core.nodes import Nodes
from sim.engine.draws import Draws
from sim.engine.gauge import Gauge
from sim.schema.kubernetes import Rollout, Termination


@dataclass(eq=False)
class Template(Generic[ServerT]):
    """A pod keeps the template that it was made from, so during a rolling update a fleet has two kinds."""

    spawn: Callable[[int], ServerT]
    start_time: Draws
    termination: Termination
    rollout: Rollout
    nodes: Nodes
    gauges: tuple[Gauge, ...]
    """Each counts the pods that have a place on a node, and are not deleted."""
    terminating: tuple[Gauge, ...] = ()
    """Each counts the pods that are deleted, and still keep their place."""
    size: int = 1
    """The room that a pod takes on its nodes."""
