"""Room for function pods on the cluster's nodes."""

import math
from collections.abc import Callable

from sim.schema import limits
from sim.schema.errors import InputError


class Nodes:
    def __init__(self, capacity: int | None, on_full: Callable[[], None]) -> None:
        self.room = math.inf if capacity is None else capacity
        self._pending: dict[object, Callable[[], None]] = {}
        self._on_full = on_full
        self._added = 0

    def claim(self, claimant: object, on_granted: Callable[[], None]) -> None:
        """Calls `on_granted` when the claimant has a place: at once, or in its turn."""
        self._added += 1
        if self._added > 2 * limits.PODS:  # a rollout can double the pods for a while
            problem = (
                f"the run grew by over {2 * limits.PODS:,} pods; lower the most that a function may have"
            )
            raise InputError(problem, key="function")
        if self.room >= 1:
            self.room -= 1
            on_granted()
        else:
            self._pending[claimant] = on_granted
            self._on_full()

    def withdraw(self, claimant: object) -> None:
        self._added -= self._pending.pop(claimant, None) is not None

    def free(self) -> None:
        self._added -= 1
        if self._pending:
            self._pending.pop(next(iter(self._pending)))()
        else:
            self.room += 1
