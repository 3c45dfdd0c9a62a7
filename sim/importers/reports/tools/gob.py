"""Enough of Go's gob encoding to stream the flat structs of vegeta's binary log."""

from collections.abc import Iterator
from typing import IO

_INT, _UINT = 2, 3
_LONGEST_MESSAGE = 2**28
_YEAR_1_TO_1970_S = 62_135_596_800

Fields = list[tuple[str, int]]
"""Each field's name and type."""


class _Message:
    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    def take(self, size: int) -> bytes:
        self._at += size
        if self._at > len(self._data):
            raise ValueError("a message ends early")
        return self._data[self._at - size : self._at]

    def unsigned(self) -> int:
        first = self.take(1)[0]
        return first if first < 128 else int.from_bytes(self.take(min(256 - first, 8)))

    def signed(self) -> int:
        value = self.unsigned()
        return ~(value >> 1) if value & 1 else value >> 1

    def sized(self) -> bytes:
        return self.take(self.unsigned())

    def name_and_type(self) -> tuple[str, int]:
        self.take(1)
        name = self.sized().decode(errors="replace")
        self.take(1)
        kind = self.signed()
        self.take(1)
        return name, kind

    def definition(self) -> Fields:
        self.take(2)
        self.name_and_type()
        self.take(1)
        return [self.name_and_type() for _ in range(self.unsigned())]

    def struct(self, fields: Fields, last: str) -> dict[str, int | bytes]:
        found: dict[str, int | bytes] = {}
        index, stop = -1, [name for name, _ in fields].index(last)
        while (step := self.unsigned()) and (index := index + step) <= stop:
            name, kind = fields[index]
            found[name] = (
                self.signed() if kind == _INT else self.unsigned() if kind == _UINT else self.sized()
            )
        return found


def read_structs(stream: IO[bytes], last: str) -> Iterator[dict[str, int | bytes]]:
    """The values of the stream's first type, up to the field `last`; gob leaves out fields that are zero.

    Raises EOFError if the stream is cut off, and ValueError if it is damaged.
    """
    fields: Fields = []
    while start := stream.read(1):
        start += stream.read(256 - start[0]) if start[0] >= 128 else b""
        size = _Message(start.ljust(9, b"\0")).unsigned()
        if size > _LONGEST_MESSAGE:
            raise ValueError("a message is too long")
        if len(data := stream.read(size)) < size or not data:
            raise EOFError
        message = _Message(data)
        if message.signed() > 0:
            yield message.struct(fields, last)
        elif not fields:
            fields = message.definition()


def time_s(value: object) -> float | None:
    """Unix seconds of a `time.Time`."""
    if not isinstance(value, bytes) or len(value) < 13:
        return None
    return int.from_bytes(value[1:9]) - _YEAR_1_TO_1970_S + int.from_bytes(value[9:13]) / 1e9
