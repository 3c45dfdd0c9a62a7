"""When a client tries again."""

from typing import final

from mypy_extensions import i64

from sim.engine.draws import Draws
from sim.path.core.causes import Cause
from sim.schema.load import Retries


@final
class RetryPolicy:
    def __init__(self, settings: Retries, uniform: Draws) -> None:
        self._attempts: i64 = settings.attempts
        self._causes = set(settings.causes)
        self._backoff: float = settings.backoff
        self._factor: float = settings.factor
        self._max_backoff: float = settings.max_backoff
        self._jitter: float = settings.jitter
        self._uniform = uniform

    def backoff(self, failure: Cause, attempts_made: i64) -> float:
        """The wait before the next attempt, or -1 if there is none."""
        if attempts_made >= self._attempts:
            return -1.0
        if failure.kind not in self._causes and failure.kind[0] + "xx" not in self._causes:
            return -1.0
        growth = float(self._factor ** min(float(attempts_made - 1), 100.0))
        return min(self._backoff * growth, self._max_backoff) * (1.0 - self._jitter * self._uniform.next())
