"""hey: its summary and its `-o csv` log. The summaries of oha and ghz look alike, and are read here too."""

import re
from array import array
from collections.abc import Iterator

from sim.importers.quantities import DURATION, NUMBER, milliseconds, number, ratio, total, whole
from sim.importers.reports.console import Section, bad_statuses, cut_off, seconds_of, sections
from sim.importers.reports.log import Log, cell_number
from sim.importers.reports.run import Run
from sim.importers.reports.tools import ghz, oha
from sim.importers.tables import find_header
from sim.importers.text import InputFile
from sim.schema.errors import InputError

_START = (
    r"(?:Success rate:\s*+\S++\s++|Count:\s*+\d++\s++)?"
    rf"\bTotal:\s*+{DURATION}(?=(?s:.){{0,120}}?(?:Slowest|Fastest|Average|Requests/sec):|\s*+\w*+\Z)"
)
_TIMEOUT_S = 20
_WORKERS = 50
_RESPONSES_KEPT = 1_000_000


def read_text(text: str) -> Iterator[Run | InputError]:
    for section in sections(oha.in_plain_units(text), _START):
        yield _read(section)


def _read(section: Section) -> Run | InputError:
    is_oha = (
        section.find("^Success rate|Response time distribution|Size/sec")
        or "Success rate" in section.before[-120:]
    )
    run = Run(
        "ghz" if section.text.startswith("Count:") else "oha" if is_oha else "hey",
        "text",
        section.line,
        section.title,
    )
    run.duration_s = section.seconds("Total:")
    run.rps = section.number("Requests/sec:", r"(?:(?=\s)|(?<=\.\d{4}))")
    if run.rps is None:
        return cut_off(run.tool, "`Requests/sec`", section.line)
    run.mean_ms, run.max_ms = section.milliseconds("Average:"), section.milliseconds("Slowest:") or None
    if average := section.find(r"Average:\s*+\d++\.(\d{1,9}) (sec|min)"):
        run.resolution_ms = (1000 if average[2] == "sec" else 60_000) / 10 ** len(average[1])
    for percent, value in re.findall(rf"(?<![\d.])({NUMBER}) ?%{{1,2}} in\s++({DURATION})", section.text):
        run.set_percentile(number(percent), milliseconds(value))
    statuses, errors = _counts(section)
    if run.tool == "ghz":
        run.requests, run.resolution_ms = whole(section.number("Count:")), 0.01
        if errors and section.text.endswith(next(reversed(errors))):  # so its message may be cut short
            run.warn_cut_off("the end of its last line")
        ghz.finish(run, statuses, errors, section.flags("ghz"))
    elif is_oha:
        oha.finish(run, statuses, errors, section.flags("oha"))
    else:
        run.ttfb_mean_ms, run.receiving_ms = (section.milliseconds(f"resp {x}:") for x in ("wait", "read"))
        _count(run, statuses, errors)
        _set_load(run, errors, section.flags("(?:hey|boom)"))
    return run


def _counts(section: Section) -> tuple[dict[str, int], dict[str, int]]:
    statuses: dict[str, int] = {}
    for status, count in re.findall(rf"\[(\d{{3}}|[A-Za-z]{{2,20}})\]\s*+({NUMBER}) responses", section.text):
        statuses.setdefault(status, total([number(count)]))
    errors: dict[str, int] = {}
    after_gap = False
    for line in section.text.partition("Error distribution:")[2].lstrip().split("\n"):
        if match := re.search(r"^\W{0,20}?\[(\d{1,15})\]\s++(.++)", line):
            errors[match[2]] = errors.get(match[2], 0) + int(match[1])
        elif line.startswith("```") or (after_gap and line.strip()):
            break
        after_gap = not line.strip()
    return statuses, errors


def _count(run: Run, statuses: dict[str, int], errors: dict[str, int]) -> None:
    responses, unanswered = sum(statuses.values()), sum(errors.values())
    sent = (run.rps or 0) * (run.duration_s or 0)
    rounding = 1 + 1e-4 * (run.rps or 0) + 1e-3 * sent
    bad: float = bad_statuses(statuses)
    if responses == _RESPONSES_KEPT and sent - unanswered > responses + rounding:
        excess = (sent - unanswered) / responses
        run.mean_ms, run.ttfb_mean_ms, run.receiving_ms = (
            ratio(mean, excess) for mean in (run.mean_ms, run.ttfb_mean_ms, run.receiving_ms)
        )
        responses, bad = round(sent) - unanswered, bad * excess
        run.warnings.append(
            "hey keeps only its first 1,000,000 responses: the percentiles and statuses cover those, "
            f"and its `Average`, {excess:.3g} times too high, has been corrected"
        )
    if responses + unanswered < sent - rounding:
        run.requests = round(sent)
        run.warn_cut_off("status or error counts for some requests, so the error ratio is unknown")
    else:
        run.set_counts(responses + unanswered, bad + unanswered)


def _set_load(run: Run, errors: dict[str, int], flags: dict[str, str]) -> None:
    timeouts = sum(count for message, count in errors.items() if re.search("Timeout|deadline", message))
    if (timeout := seconds_of(flags.get("t"))) is not None or flags.get("t") == "0":
        run.set_seconds("timeout", timeout)
    else:
        timeout = run.set_timeout(_TIMEOUT_S, timeouts > 0)
    run.concurrency = whole(number(flags.get("c", ""))) or None
    answered = (run.requests or 0) - sum(errors.values())
    waited_s = answered * (run.mean_ms or 0) / 1000 + timeouts * min(timeout or 0, run.duration_s or 0)
    if flags and "c" not in flags:
        run.set_clients(_WORKERS, "hey's default")
    else:
        run.set_closed_loop(ratio(waited_s, run.duration_s))
    run.set_pace(number(flags.get("q", "")))
    run.set_seconds("duration", seconds_of(flags.get("z")) or run.duration_s)
    if "disable-keepalive" in flags:
        run.set_load("keepAlive", False)


def read_log(file: InputFile) -> Log | None:
    header = find_header(file.head, "response-time", "DNS+dialup")
    if header is None:
        return None
    log = Log(Run("hey", "csv", header.line, resolution_ms=0.1))
    latency, status, offset = (header.column(name) for name in ("response-time", "status-code", "offset"))
    waiting, reading, reading_s = header.column("Response-delay"), header.column("Response-read"), 0.0
    width = 1 + max(column or 0 for column in (latency, status, offset, waiting, reading))
    sends = array("d")
    for row in log.rows(file.lines(), header, width):
        ok = status is None or 200 <= cell_number(row, status, header) < 400
        sent = None if offset is None else cell_number(row, offset, header)
        log.add(1000 * cell_number(row, latency, header), ok, sent)
        sends.append(sent or 0.0)
        if ok and waiting is not None and reading is not None:
            log.ttfb_ms.append(1000 * cell_number(row, waiting, header))
            reading_s += cell_number(row, reading, header)
    run = log.summarize("higher")
    run.receiving_ms = ratio(1000 * reading_s, len(log.ttfb_ms))
    if status is None:
        run.error_ratio = None
    run.duration_s, run.rps = log.span_s, ratio(run.requests, log.span_s)
    run.warnings.append("hey's CSV has no rows for timeouts or socket errors, so they are not counted")
    sending_s = log.last_send_s - log.first_send_s
    # After the last send the clients fall idle one by one, which would hide some if requests are long.
    busy_s = sum(
        min(ms / 1000, log.last_send_s - sent) for ms, sent in zip(log.latencies_ms, sends, strict=True)
    )
    run.set_closed_loop(max(busy_s / sending_s, run.in_flight or 0) if sending_s > 0 else None)
    run.set_seconds("duration", sending_s if sending_s > 0 else None)
    run.set_timeout(_TIMEOUT_S, timed_out=False)
    return log
