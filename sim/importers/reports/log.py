"""What the readers of per-request logs share."""

import json
import math
import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

import numpy as np

from sim.importers.documents import find_documents, list_at
from sim.importers.quantities import LARGEST, number, tidy, ungrouped
from sim.importers.reports.run import Run
from sim.importers.tables import Header, Row, cell_at, is_summary
from sim.importers.text import InputFile, shown
from sim.schema.errors import InputError
from sim.schema.metrics import PERCENTILES


@dataclass
class Log:
    """A stream of requests, of which only the durations are kept: 9 to 17 bytes each."""

    run: Run
    latencies_ms: "array[float]" = field(default_factory=lambda: array("d"))
    succeeded: bytearray = field(default_factory=bytearray)
    ttfb_ms: "array[float]" = field(default_factory=lambda: array("d"))
    """The times to first byte of the successes, where the log has them."""
    first_send_s: float = math.inf
    last_send_s: float = -math.inf
    last_ending_s: float = -math.inf

    def add(self, latency_ms: float, ok: bool, sent_s: float | None) -> None:
        self.latencies_ms.append(latency_ms)
        self.succeeded.append(ok)
        if sent_s is not None:
            self.first_send_s = min(self.first_send_s, sent_s)
            self.last_send_s = max(self.last_send_s, sent_s)
            self.last_ending_s = max(self.last_ending_s, sent_s + latency_ms / 1000)

    @property
    def span_s(self) -> float | None:
        """From the first send to the last ending."""
        return self.last_ending_s - self.first_send_s if self.last_ending_s > self.first_send_s else None

    def summarize(self, method: Literal["linear", "higher"]) -> Run:
        """Fills in the run's counts and latencies."""
        if not self.latencies_ms:
            raise InputError(f"this {self.run.tool} log holds no HTTP request; it may be cut off")
        everything = np.frombuffer(self.latencies_ms)
        good = everything[np.frombuffer(self.succeeded, dtype=bool)]
        self.run.set_counts(len(everything), len(everything) - len(good))
        for name, value in _latency_statistics(everything, method).items():
            setattr(self.run, name, value)
        if 0 < len(good) < len(everything):
            self.run.metrics |= {
                f"ok_{name}": value for name, value in _latency_statistics(good, method).items()
            }
        if self.ttfb_ms:
            self.run.set_ttfb(_latency_statistics(np.frombuffer(self.ttfb_ms), method))
        return self.run

    def rows(
        self, lines: Iterable[str], header: Header, width: int, first: int | None = None
    ) -> Iterator[Row]:
        """The CSV rows that have `width` cells. Only the last may have fewer, as when a run is killed."""
        short = None
        for row in header.rows(lines, first):
            if not any(cell[:1].isdigit() for cell in row[1][1:]) and not row[1][0][:1].isdigit():
                continue  # a note, or a row of units
            if is_summary(row[1][:1]):
                continue
            if len(row[1]) < width:
                short = short or row[0]
            elif short:
                raise InputError(f"this row has fewer than {width} cells; complete or remove it", line=short)
            else:
                yield row
        if short:
            self._warn_cut_off(short)

    def objects(self, file: InputFile, wanted: tuple[str, ...] = ("{",)) -> Iterator[tuple[int, Any]]:
        """The object on each line that holds one of the `wanted` words. Only the last may be broken."""
        if re.match(r"\s*+\[\s*+\{", file.head):  # gathered into one array, as by `jq -s`
            documents = find_documents(file.plain)
            if documents.broken:
                raise documents.broken
            yield from ((line, item) for line, items in documents.found for item in list_at(items))
            return
        broken = None
        for line_number, line in enumerate(file.lines(), 1):
            start = line.find("{")
            if start < 0 or (line.endswith("}\n") and not any(word in line for word in wanted)):
                continue
            try:
                found = json.loads(line[start:].rstrip(",\n "))
            except (ValueError, RecursionError):
                broken = broken or line_number
                continue
            if broken:
                raise InputError("this line is not whole JSON; complete or remove it", line=broken)
            yield line_number, found
        if broken:
            self._warn_cut_off(broken)

    def _warn_cut_off(self, line: int) -> None:
        self.run.warnings.append(f"the log is cut off in line {line}; the results cover what comes before")


def _latency_statistics(values: Any, method: Literal["linear", "higher"]) -> dict[str, float]:
    percentiles = np.quantile(values, list(PERCENTILES.values()), method=method)
    statistics = {
        "mean_ms": values.mean(),
        **dict(zip(PERCENTILES, percentiles, strict=True)),
        "max_ms": values.max(),
    }
    return {name: tidy(float(value)) for name, value in statistics.items()}


def starts_with_objects(file: InputFile, *keys: str) -> bool:
    """Whether JSON starts in the file's first lines, and soon has all these keys."""
    return "{" in file.head[:300] and all(f'"{key}":' in file.head[:20_000] for key in keys)


def cell_number(row: Row, column: int | None, header: Header) -> float:
    """A number in a tool's own CSV. Where cells are not separated by commas, a comma is the decimal mark."""
    cell = cell_at(row[1], column)
    try:
        value: float | None = float(cell)
    except ValueError:
        value = number(ungrouped(cell), "." if header.delimiter == "," else ",")
    if value is None or not 0 <= value < LARGEST:
        raise InputError(f"{shown(cell)} is not a number that the tool writes; correct the row", line=row[0])
    return value


def epoch_seconds(stamp: object) -> float | None:
    """The Unix time of an RFC 3339 time, or of a number of seconds or any thousandth of them."""
    if isinstance(stamp, float):
        return next((stamp / scale for scale in (1, 1e3, 1e6) if stamp / scale < 1e11), stamp / 1e9)
    try:
        moment = datetime.fromisoformat(str(stamp))
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None
