"""Which of an activator's pods have a free slot."""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64


@final
class Vacancies:
    """A set of places as a binary tree of flags, so that finding the next one never scans them all."""

    def __init__(self, places: i64) -> None:
        self._leaves: i64 = 1
        while self._leaves <= places:
            self._leaves *= 2
        self._flags = vec[i64]([0] * (2 * self._leaves))

    def add(self, place: i64) -> None:
        flags = self._flags
        node = self._leaves + place
        while node > 0 and flags[node] == 0:
            flags[node] = 1
            node >>= 1

    def remove(self, place: i64) -> None:
        flags = self._flags
        node = self._leaves + place
        flags[node] = 0
        while node > 1 and flags[node ^ 1] == 0:
            node >>= 1
            flags[node] = 0

    def next_from(self, place: i64) -> i64:
        """The first at or after `place`, wrapping round. The set is not empty."""
        flags = self._flags
        node = self._leaves + place
        if flags[node] == 0:
            while node > 1 and (node & 1 == 1 or flags[node + 1] == 0):
                node >>= 1
            if node > 1:
                node += 1
            while node < self._leaves:
                node = 2 * node + 1 - flags[2 * node]
        return node - self._leaves
