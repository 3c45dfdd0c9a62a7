"""Random variates, drawn by numpy in blocks and handed out one at a time."""

from collections.abc import Callable
from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

_LARGEST_BLOCK: Final = 2048


@final
class Draws:
    """A stream of random variates. `fill(n)` draws the next n; without it, every variate is `mean`."""

    def __init__(self, mean: float, fill: Callable[[int], Any] | None = None) -> None:
        self.mean = mean
        self._varies = fill is not None
        self._fill = fill
        self._block = vec[float]()
        self._size: i64 = 0
        self._used: i64 = 0

    def next(self) -> float:
        if not self._varies:
            return self.mean
        if self._used == self._size:
            self._refill()
        self._used += 1
        return self._block[self._used - 1]

    def below(self, count: i64) -> i64:
        """A whole number under `count`, from a stream that is uniform on [0, 1)."""
        return int(self.next() * float(count))

    def _refill(self) -> None:
        assert self._fill is not None
        # Blocks start small, because most of ten thousand streams are hardly used.
        self._size = min(2 * self._size + 8, _LARGEST_BLOCK)
        self._block = vec[float](self._fill(self._size))
        self._used = 0
