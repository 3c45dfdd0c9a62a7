"""When the executor believes that a pod or a Service was last used (pkg/executor/client/client.go)."""

import math
from typing import Final, final

_TAP_INTERVAL: Final = 5.0


@final
class LastUse:
    """Routers merge their taps and send them every 5 s, so a tap counts from the next such tick."""

    def __init__(self, now: float) -> None:
        self._known = now
        self._tap_lands = now

    def touch(self, now: float) -> None:
        """The executor has seen a use for itself."""
        self._known = now

    def tap(self, now: float) -> None:
        if now >= self._tap_lands:
            self._known = self.known_at(now)
            self._tap_lands = float(math.floor(now / _TAP_INTERVAL) + 1) * _TAP_INTERVAL

    def known_at(self, now: float) -> float:
        return max(self._known, self._tap_lands) if self._tap_lands <= now else self._known
