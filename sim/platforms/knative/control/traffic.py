"""A Route's shares of the traffic, and the steps of a gradual rollout.

See pkg/reconciler/route/traffic/rollout.go. Revisions are their numbers here.
"""

import math
from collections import defaultdict


def rollout_steps(duration: float, percent: int, ingress_delay: float) -> tuple[float, int]:
    """The seconds between steps and the percentage points of each, once the first 1% has moved."""
    first = max(1, math.ceil(ingress_delay))
    remaining = max(1, int(duration) - first)
    steps = min(max(1, remaining / first), percent - 1)
    return remaining / steps, math.floor((percent - 1) / steps + 0.5)


class Traffic:
    """`spec.traffic`: revisions that it names, and one target that follows the latest ready revision."""

    def __init__(self, percentages: tuple[int, ...]) -> None:
        *named, latest = percentages
        self._pinned = {number: float(percent) for number, percent in enumerate(named)}
        self._following = {len(named): latest}
        """The latest target's share by revision, oldest first. It has several during a rollout."""
        self._previous: int | None = None
        """The last revision before the latest one that had most of the traffic."""

    @property
    def latest(self) -> int:
        return next(reversed(self._following))

    @property
    def percent(self) -> int:
        return sum(self._following.values())

    @property
    def is_rolling_out(self) -> bool:
        return len(self._following) > 1

    def shares(self) -> dict[int, float]:
        """The percentage of every revision that the Route names, which can be 0."""
        shares: dict[int, float] = defaultdict(float, self._pinned)
        for revision, percent in self._following.items():
            shares[revision] += percent
        return dict(sorted(shares.items()))

    def set_percent(self, percent: int, awaits_newer: bool) -> None:
        """The latest target's share changes at once. The rest goes to the named revisions, pro rata.

        If none has any, it goes to the present latest while a newer one is awaited, and else to the previous.
        """
        rest = sum(self._pinned.values())
        if percent == 100:
            self._previous = max(self._pinned, key=self._pinned.__getitem__, default=self._previous)
            self._pinned = {}
        elif rest:
            self._pinned = {each: share * (100 - percent) / rest for each, share in self._pinned.items()}
        else:
            stable = self.latest if awaits_newer or self._previous is None else self._previous
            self._pinned[stable] = float(100 - percent)
        if percent >= self.percent:
            self._following[self.latest] += percent - self.percent
        else:
            self._take(self.percent - percent, list(self._following))

    def add_latest(self, revision: int, is_gradual: bool) -> None:
        """A newer revision is ready."""
        if not sum(self._pinned.values()):
            self._previous = self.latest
        self._following[revision] = 0
        self.step(1 if is_gradual else 100)

    def step(self, points: int) -> None:
        """Moves traffic to the latest revision, from the newest of the others first."""
        *others, latest = self._following
        self._following[latest] += self._take(points, others[::-1])

    def _take(self, points: int, revisions: list[int]) -> int:
        taken = 0
        for revision in revisions:
            part = min(points - taken, self._following[revision])
            taken += part
            self._following[revision] -= part
            if not self._following[revision] and revision != self.latest:
                del self._following[revision]
        return taken
