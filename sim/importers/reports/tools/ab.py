"""ApacheBench."""

import re
from collections.abc import Iterator

from sim.importers.quantities import NUMBER, number, total, whole
from sim.importers.reports.console import Section, cut_off, sections
from sim.importers.reports.run import Run
from sim.schema.errors import InputError

_LANDMARKS = ("Document Length:", "Concurrency Level:", "Time taken for tests:", "Complete requests:")


def read_text(text: str) -> Iterator[Run | InputError]:
    found = list(sections(text, *_LANDMARKS))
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
    run.requests = whole(section.number("Complete requests:"))
    if run.requests and (failures := _failures(run, section, run.requests)) is not None:
        run.set_counts(run.requests, min(run.requests, failures))
    run.set_closed_loop()
    run.set_seconds("duration", run.duration_s)
    if "t" in section.flags("ab"):
        run.cut_off_at_end()
    if not section.number("Keep-Alive requests:"):
        run.set_load("keepAlive", False)
    return run


def _failures(run: Run, section: Section, requests: int) -> int | None:
    """How many requests failed; None if the report cannot tell.

    ab's `Length` counts each body whose length is not the first one's. That is no error on a dynamic page,
    but it is also all that ab counts of a connection that was closed with no response.
    """
    connect, receive, other_length, exceptions = (
        total([section.number(rf"\((?=Connect:)[^)]{{0,80}}?{kind}:")])
        for kind in ("Connect", "Receive", "Length", "Exceptions")
    )
    bad_status = total([section.number("Non-2xx responses:")])
    if not section.find(r"\(Connect:"):
        return total([section.number("Failed requests:")]) + bad_status
    resets = max(receive, exceptions)  # a reset counts as both
    known = resets + bad_status
    length, body_bytes = section.number("Document Length:"), section.number("HTML transferred:")
    if other_length and length is not None and body_bytes is not None:
        other_bytes = body_bytes - length * (requests - other_length)
        if not length or not other_bytes:  # the first body was empty, or all those of another length were
            empty = other_length if length else requests - other_length
            if empty <= known + 1 and known:
                return connect + known
            run.warnings.append(f"{empty} requests got no body where others did, so they count as failures")
            return connect + max(empty, known)
        never_answered = (
            section.find(r"Processing:\s++(?:[2-9]|\d\d)[^\n]*+\s++Waiting:\s++0\s") and not resets
        )
        if other_length > known and (never_answered or other_bytes < length * (other_length - known) / 2):
            run.warnings.append(
                "ab counts connections that closed with no response together with bodies of another length, "
                "and this test seems to have both, so the error ratio is unknown"
            )
            return None
    if other_length > known:
        run.warnings.append(
            f"{other_length} of ab's failed requests only differ in length; they count as good"
        )
    return connect + known
