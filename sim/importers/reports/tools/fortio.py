"""fortio: its JSON and its console report."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator

from sim.importers.documents import Object, at, counts_at, list_at, number_at, object_at, text_at
from sim.importers.quantities import NUMBER, number, ratio, scaled, whole
from sim.importers.reports.console import Section, cut_off, sections
from sim.importers.reports.run import Run
from sim.schema.errors import InputError

_TIMEOUT_S = 3
_BUCKET_ENDS = (
    *range(12),
    *range(12, 20, 2),
    *range(20, 50, 5),
    *range(50, 100, 10),
    *range(100, 200, 20),
    *range(200, 500, 50),
    *range(500, 1000, 100),
    *range(1000, 5001, 1000),
    *(7500, 10_000, 20_000, 30_000, 40_000, 50_000, 75_000, 100_000),
)
"""In units of its `-r`, as in stats/stats.go. A percentile is read off a straight line across its bucket."""


def read_json(document: Object) -> Iterator[Run]:
    if not (histogram := object_at(document, "DurationHistogram")):
        return
    run = Run("fortio", "json", name=text_at(document, "Labels"), rps=number_at(document, "ActualQPS"))
    run.requests, run.concurrency = (
        whole(number_at(histogram, "Count")),
        whole(number_at(document, "NumThreads")),
    )
    run.duration_s = scaled(number_at(document, "ActualDuration"), 1e-9)
    run.mean_ms, run.max_ms = (scaled(number_at(histogram, name), 1000) for name in ("Avg", "Max"))
    for entry in list_at(histogram, "Percentiles"):
        run.set_percentile(number_at(entry, "Percentile"), scaled(number_at(entry, "Value"), 1000))
    run.resolution_ms = 1000 * (number_at(document, "Resolution") or 0.001)
    spread_out = at(document, "Uniform") is True or at(document, "Jitter") is True
    run.warmed_up = not number_at(document, "Exactly")
    _mark_coarse(run, scaled(number_at(histogram, "Min"), 1000), scaled(number_at(document, "Offset"), 1e-6))
    run.set_seconds("timeout", scaled(number_at(document, "HTTPReqTimeOut"), 1e-9))
    if at(document, "DisableKeepAlive") is True:
        run.set_load("keepAlive", False)
    _finish(run, counts_at(document, "RetCodes"), number_at(document, "RequestedQPS"), spread_out)
    yield run


def read_text(text: str) -> Iterator[Run | InputError]:
    for section in sections(text, r"Ended after \S++ : \d++ calls"):
        yield _read(section)


def _read(section: Section) -> Run | InputError:
    times = section.find(
        rf"Function Time : count (\d{{1,15}}) avg ({NUMBER}) \S++ \S++ min (\S++) max ({NUMBER}) sum"
    )
    if not times:
        return cut_off("fortio", "`Aggregated Function Time`", section.line)
    run = Run("fortio", "text", section.line, requests=int(times[1]))
    run.rps, run.duration_s = section.number("qps="), section.seconds("Ended after")
    run.mean_ms, run.max_ms = scaled(number(times[2]), 1000), scaled(number(times[4]), 1000)
    own = re.split(r" : count \d|Error cases", section.text[times.end() :], maxsplit=1)[0]
    for percent, value in re.findall(rf"target ({NUMBER})% ({NUMBER})(?=\s)", own):
        run.set_percentile(number(percent), scaled(number(value), 1000))
    run.warmed_up = section.find(r"\(plus [1-9]\d*+ warmup") is not None
    run.resolution_ms = 1000 * (number(section.flags("fortio").get("r", "")) or 0.001)
    _mark_coarse(run, scaled(number(times[3]), 1000), None)
    starts = re.findall(r"Starting at (\S++) qps with (\d{1,9}) thread", section.before)
    asked, threads = starts[-1] if starts else ("", "")
    run.concurrency = whole(number(threads))
    codes = re.findall(r"(?:Code|Health|Ping) ++(-?\w{1,20}) : (\d{1,15})(?=\s)", section.text)
    spread_out = section.find("(?:Uniform|Jitter): true") is not None
    _finish(run, {code: int(count) for code, count in reversed(codes)}, number(asked), spread_out)
    return run


def _mark_coarse(run: Run, min_ms: float | None, offset_ms: float | None) -> None:
    ends = [-math.inf, *((offset_ms or 0) + end * run.resolution_ms for end in _BUCKET_ENDS), math.inf]

    def bucket_width(value_ms: float) -> float:
        index = bisect_left(ends, value_ms)
        width = min(ends[index], run.max_ms or math.inf) - max(ends[index - 1], min_ms or 0)
        return width if width > 0.03 * value_ms else 0  # no fit is closer than this anyway

    run.mark_coarse(bucket_width)


def _finish(run: Run, codes: dict[str, int], asked: float | None, spread_out: bool) -> None:
    good = sum(n for code, n in codes.items() if code.startswith("2") or code in ("418", "SERVING", "OK"))
    if (calls := sum(codes.values())) and calls >= (run.requests or 0):
        run.error_ratio = (calls - good) / calls
    else:
        run.warn_cut_off("a status for every call, so the error ratio is unknown")
    if asked and spread_out and (run.rps or 0) > 0.98 * asked:
        run.set_rate(asked)
    else:
        run.set_closed_loop()
        run.set_pace(ratio(asked, run.concurrency))
    run.set_seconds("duration", run.duration_s)
    if "load.timeout" not in run.setup:
        run.set_timeout(_TIMEOUT_S, timed_out="-1" in codes)
