"""A token bucket that hands out reservations in order, as golang.org/x/time/rate does."""

from typing import final


@final
class TokenBucket:
    """A rate limiter that starts full, holds at most `burst` tokens and gains `rate` of them a second."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate = rate
        self._burst = burst
        self._tokens = burst
        self._since = 0.0

    def reserve(self, now: float, deadline: float) -> float:
        """Reserves a token and returns the wait for it; -1, with nothing reserved, if it is too late."""
        tokens = min(self._burst, self._tokens + (now - self._since) * self._rate) - 1.0
        wait = max(0.0, -tokens / self._rate)
        if now + wait > deadline:
            return -1.0
        self._tokens = tokens
        self._since = now
        return wait
