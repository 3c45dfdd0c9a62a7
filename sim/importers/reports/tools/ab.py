"""ApacheBench."""

import re
from collections.abc import Iterator

from sim.importers.quantities import NUMBER, number, total, whole
from sim.importers.reports.console import Section, cut_off, sections
from sim.importers.reports.run import Run
from sim.schema.errors import InputError


def read_text(text: str) -> Iterator[Run | InputError]:
    found = list(
        sections(text, "Concurrency Level:" if "Concurrency Level:" in text else "Complete requests:")
    )
    yield from map(_read, found)
    if not found:
        for section in sections(text, "This is ApacheBench"):
            yield cut_off("ab", "its results, as when a timeout or a reset ends the run", section.line)


def _read(section: Section) -> Run | InputError:
    run = Run("ab", "text", section.line, section.title, resolution_ms=1.0)
    run.rps = section.number("Requests per second:", r"\s")
    if run.rps is None:
        return cut_off("ab", "`Requests per second`", section.line)
    run.concurrency = whole(section.number("Concurrency Level:"))
    run.duration_s = section.number("Time taken for tests:")
    run.mean_ms = section.number("Time per request:", r"\s*+\[ms\]\s*+\(mean\)")
    table = section.text.partition("served within a certain time")[2][:600]
    for percent, value in re.findall(rf"(?<!\d)(\d{{2,3}})%[ \t]++({NUMBER})(?=\s)", table):
        run.set_percentile(float(percent), number(value))
        run.max_ms = number(value) if percent == "100" else run.max_ms
    if run.max_ms is None:
        run.warn_cut_off("some or all of the percentiles")
    # A body of another length than the first is no error on a dynamic page.
    other_length = total([section.number(r"\(Connect:[^)]{0,60}?Length:")])
    failed = max(0, total([section.number("Failed requests:")]) - other_length)
    if (requests := whole(section.number("Complete requests:"))) is not None:
        run.set_counts(requests, min(requests, failed + total([section.number("Non-2xx responses:")])))
    if other_length:
        run.warnings.append(
            f"{other_length} of ab's failed requests only differ in length; they count as good"
        )
    run.set_closed_loop()
    run.set_seconds("duration", run.duration_s)
    if not section.number("Keep-Alive requests:"):
        run.set_load("keepAlive", False)
    return run
