"""Room for function pods on the cluster's nodes."""

import math
from collections.abc import Callable

from sim.path.core.stages import CLUSTER_PODS
from sim.schema import limits
from sim.schema.errors import InputError


class Nodes:
    """A pool of nodes. Its room is counted in pods or in GPUs, with no regard to which node has it."""

    def __init__(self, capacity: int | None, on_full: Callable[[], None] = lambda: None) -> None:
        self.room = math.inf if capacity is None else capacity
        self.shortage = CLUSTER_PODS
        """The stage that is to blame while pods are pending."""
        self._pending: dict[object, tuple[int, Callable[[], None]]] = {}
        self._on_full = on_full
        self._claims = 0

    @property
    def wanted(self) -> int:
        """The room that the pending pods need."""
        return sum(size for size, _ in self._pending.values())

    def claim(self, claimant: object, on_granted: Callable[[], None], size: int = 1) -> None:
        """Calls `on_granted` when the claimant has a place: at once, or in its turn."""
        self._claims += 1
        if self._claims > 2 * limits.PODS:  # a rollout can double the pods for a while
            problem = (
                f"the run grew by over {2 * limits.PODS:,} pods; lower the most that a function may have"
            )
            raise InputError(problem, key="function")
        if self.room >= size:
            self.room -= size
            on_granted()
        else:
            self._pending[claimant] = size, on_granted
            self._on_full()

    def withdraw(self, claimant: object) -> None:
        self._claims -= self._pending.pop(claimant, None) is not None

    def free(self, size: int = 1) -> None:
        self._claims -= 1
        self._make_room(size)

    def _make_room(self, size: int) -> None:
        """As with Kubernetes' scheduler, a pod that does not fit holds up no smaller one."""
        self.room += size
        while self.room > 0:
            first = next((each for each, (needed, _) in self._pending.items() if needed <= self.room), None)
            if first is None:
                return
            needed, on_granted = self._pending.pop(first)
            self.room -= needed
            on_granted()
