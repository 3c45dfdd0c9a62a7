"""wrk and wrk2."""

import re
from collections.abc import Iterator

from sim.importers.conventions import WRK_TIMEOUT_S
from sim.importers.quantities import DURATION, NUMBER, milliseconds, number, ratio, total, whole
from sim.importers.reports.console import Section, cut_off, sections
from sim.importers.reports.run import Run
from sim.schema.errors import InputError

_LANDMARKS = (
    r"Thread Stats\s++Avg",
    rf"Latency\s++{DURATION}\s++{DURATION}\s++{DURATION}\s++\S++\s++Req/Sec",
    rf"(?<![\d,.]){NUMBER} requests in {DURATION}, \S++ read",
)
_WRK2 = r"HdrHistogram|Thread calibration|Initialised \d++ threads|Detailed Percentile spectrum"
_WRK2_CALIBRATION_S = 10


def read_text(text: str) -> Iterator[Run | InputError]:
    yield from map(_read, list(sections(text, *_LANDMARKS)) or sections(text, r"Running \S++ test @"))


def _read(section: Section) -> Run | InputError:
    end = section.find(r"Requests/sec:[^\n]*+\n?")
    body = Section(section.text[: end.end()] if end else section.text, section.before, section.line)
    opening = section.before.rpartition("Requests/sec:")[2]
    flags = section.flags("wrk2?")
    is_wrk2 = re.search(_WRK2, opening + body.text) or flags.keys() & {"R", "rate"}
    run = Run("wrk2" if is_wrk2 else "wrk", "text", section.line, section.title)
    done = body.find(rf"(?<![\d,.])({NUMBER}) requests in ({DURATION})")
    run.rps = body.number("Requests/sec:", r"(?:(?=\s)|(?<=\.\d\d))")
    if run.rps is None:
        return cut_off(run.tool, "`Requests/sec`", section.line)
    if done:
        run.requests = whole(number(done[1]))
        run.duration_s = ratio(run.requests, run.rps) or ratio(milliseconds(done[2]), 1000)
    else:
        run.warn_cut_off("the number of requests")
    if shape := re.findall(r"(?<!\d)(\d{1,9}) threads and (\d{1,9}) connections", opening):
        threads, run.concurrency = map(int, shape[-1])
        run.set_clients(run.concurrency - run.concurrency % max(threads, 1))
    _read_latencies(run, body)
    _read_errors(run, body)
    if is_wrk2:
        _set_schedule(run, flags)
    else:
        if not shape:
            run.set_closed_loop()
        if (run.max_ms or 0) > 1000 * WRK_TIMEOUT_S:
            run.convention = "wrk-long-timeout"
    run.set_seconds("duration", run.duration_s)
    run.cut_off_at_end()
    return run


def _read_latencies(run: Run, body: Section) -> None:
    if row := body.find(rf"Latency\s++({DURATION})\s++(?:{DURATION}|\S++)\s++({DURATION})"):
        run.mean_ms, run.max_ms = milliseconds(row[1]) or None, milliseconds(row[2]) or None
    corrected = body.text.partition("Uncorrected Latency")[0]
    for percent, value in re.findall(rf"(?<![\d.])(\d\d(?:\.\d{{3}})?)%[ \t]++({DURATION})", corrected):
        run.set_percentile(float(percent), milliseconds(value) or None)
    for value, rank in re.findall(r"(?<![\d.])(\d{1,12}\.\d{3})\s++(0\.\d{6})\s++\d++\s", corrected):
        run.set_percentile(round(100 * float(rank), 4), float(value))


def _read_errors(run: Run, body: Section) -> None:
    bad = body.number("Non-2xx or 3xx responses:") or 0
    broken = total(
        body.number(rf"Socket errors:[^\n]{{0,80}}?\b{kind}") for kind in ("connect", "read", "write")
    )
    timeouts = total([body.number(r"Socket errors:[^\n]{0,80}?\btimeout")])
    # A timeout is a slow response or none at all, and the report does not say which.
    if run.requests is not None and (bad or broken or not timeouts):
        run.error_ratio = ratio(bad + broken, run.requests + broken)
    if broken:
        run.details["socket_errors"] = broken
    if timeouts:
        run.details["timeouts"] = timeouts
        if run.tool == "wrk":
            run.warnings.append(f"{timeouts} responses outlasted wrk's timeout and are not in its latencies")


def _set_schedule(run: Run, flags: dict[str, str]) -> None:
    asked = number(flags.get("R") or flags.get("rate") or "")
    run.setup.pop("load.clients", None)
    run.set_rate(asked or run.rps, None if asked else "the rate reached; the report does not state -R")
    if (run.duration_s or 0) > 1.5 * _WRK2_CALIBRATION_S:
        run.set_seconds("warmup", _WRK2_CALIBRATION_S)
    if run.concurrency and (run.in_flight or 0) > run.concurrency:
        run.fell_behind = True
