"""JMeter: the CSV of its aggregate and summary reports, and its log of samples (.jtl)."""

import re
from collections.abc import Iterable, Iterator

from sim.importers.quantities import ratio, scaled, whole
from sim.importers.reports.console import cut_off
from sim.importers.reports.log import Log, cell_number, epoch_seconds
from sim.importers.reports.run import Run
from sim.importers.tables import Numbers, cell_at, check_width, find_header
from sim.importers.text import InputFile
from sim.schema.errors import InputError

_SECONDS_PER = {"/min": 60, "/hour": 3600}
_TRANSACTION = "Number of samples in transaction"


def read_csv(text: str) -> Iterator[Run]:
    """The run of the `TOTAL` row. JMeter writes milliseconds."""
    if not (header := find_header(text, "Label", "# Samples", "Average", "Throughput")):
        return
    rows = list(header.rows(text.split("\n")))
    totals = [row for row in rows if cell_at(row[1], header.column("Label")).upper().rstrip(".") == "TOTAL"]
    if not totals and len(rows) != 1:
        raise cut_off("JMeter", "the `TOTAL` row", header.line)
    row, numbers = (totals or rows)[0], Numbers(header, rows)
    check_width(header, row)

    def read(heading: str) -> tuple[float | None, str]:
        column = header.column(heading)
        return (None if column is None else numbers.read(row, column)) or (None, "")

    run = Run("jmeter", "aggregate-csv", row[0], requests=whole(read("# Samples")[0]), resolution_ms=1.0)
    throughput, unit = read("Throughput")
    run.rps = ratio(throughput, _SECONDS_PER.get(unit, 1))
    errors, unit = read("Error %")  # some releases save a ratio
    run.error_ratio = scaled(errors, 0.01 if unit == "%" or (errors or 0) > 1 else 1)
    run.mean_ms, run.p50_ms, run.max_ms = (read(heading)[0] for heading in ("Average", "Median", "Max"))
    for heading in header.cells:
        if match := re.fullmatch(r"(?i)(\d\d(?:\.\d+)?) ?% line", heading):
            run.set_percentile(float(match[1]), read(heading)[0])
    run.duration_s = ratio(run.requests, run.rps)
    run.set_closed_loop()
    run.set_seconds("duration", run.duration_s)
    yield run


def read_log(file: InputFile) -> Log | None:
    if "<testResults" in file.head[:500]:
        raise InputError("this JMeter log is XML; save it with jmeter.save.saveservice.output_format=csv")
    if not (header := find_header(file.head, "timeStamp", "elapsed", "success")):
        return None
    log = Log(Run("jmeter", "jtl", header.line, resolution_ms=1.0))
    names = ("timeStamp", "elapsed", "success", "label", "responseMessage", "allThreads")
    stamp, elapsed, success, label, message, threads = columns = [header.column(name) for name in names]
    parent, thread_sum, most_threads = None, 0.0, 0.0
    for row in log.rows(_whole_rows(file.lines()), header, 1 + max(column or 0 for column in columns)):
        cells = row[1]
        # A transaction repeats its samples, and `home-0` is a redirect or a resource inside `home`.
        stem, _, index = cell_at(cells, label).rpartition("-")
        if cell_at(cells, message).startswith(_TRANSACTION) or (
            index.isdecimal() and _is_within(stem, parent)
        ):
            continue
        parent, time = cell_at(cells, label), cell_at(cells, stamp)
        sent_s = epoch_seconds(time.replace("/", "-") if ":" in time else cell_number(row, stamp, header))
        log.add(cell_number(row, elapsed, header), cell_at(cells, success).lower() == "true", sent_s)
        active = 0 if threads is None else cell_number(row, threads, header)
        thread_sum, most_threads = thread_sum + active, max(most_threads, active)
    run = log.summarize("higher")
    run.duration_s, run.rps = log.span_s, ratio(run.requests, log.span_s)
    run.concurrency = round(most_threads) or None
    if run.concurrency:
        run.set_mean_users(thread_sum / len(log.succeeded))
    else:
        run.set_closed_loop()
    run.set_seconds("duration", run.duration_s)
    return log


def _is_within(stem: str, parent: str | None) -> bool:
    return parent is not None and bool(re.fullmatch(rf"{re.escape(parent)}(?:-\d+)*", stem))


def _whole_rows(lines: Iterable[str]) -> Iterator[str]:
    """The lines, with each quoted message of several lines joined up. Lines keep their numbers."""
    held, is_open = [], False
    for line in lines:
        held.append(line.rstrip("\n"))
        is_open ^= line.count('"') % 2 == 1
        if not is_open or len(held) > 1000:
            yield from [" ".join(held), *[""] * (len(held) - 1)]
            held, is_open = [], False
    yield from held
