"""ghz, a load generator for gRPC: its JSON and its summary. See runner/reporter.go in its source."""

import re
from collections.abc import Iterator

from sim.importers.documents import Object, at, counts_at, list_at, number_at, object_at, text_at
from sim.importers.quantities import number, scaled, whole
from sim.importers.reports.console import seconds_of
from sim.importers.reports.run import Run
from sim.schema import limits

_CUT_OFF = re.compile("transport is closing|connection is closing|use of closed network connection")
_TIMEOUT_S = 20
_WORKERS = 50
_SHORT_FLAGS = {"c": "concurrency", "r": "rps", "z": "duration", "x": "max-duration", "t": "timeout"}


def read_json(document: Object) -> Iterator[Run]:
    if not {"count", "rps", "statusCodeDistribution"} <= document.keys():
        return
    run = Run("ghz", "json", name=text_at(document, "name"), rps=number_at(document, "rps"))
    run.requests = whole(number_at(document, "count"))
    run.duration_s = scaled(number_at(document, "total"), 1e-9)
    run.mean_ms, run.max_ms = (scaled(number_at(document, key), 1e-6) for key in ("average", "slowest"))
    for entry in list_at(document, "latencyDistribution"):
        run.set_percentile(number_at(entry, "percentage"), scaled(number_at(entry, "latency"), 1e-6))
    options = {key: str(value) for key, value in object_at(document, "options").items() if value}
    if options:
        options["timeout"] = options.get("timeout", "0") + "ns"
    if at(document, "endReason") in ("timeout", "cancel"):
        options["duration"] = ""
    statuses, errors = (counts_at(document, f"{key}Distribution") for key in ("statusCode", "error"))
    finish(run, statuses, errors, options)
    yield run


def finish(run: Run, statuses: dict[str, int], errors: dict[str, int], flags: dict[str, str]) -> None:
    """Completes the run from its counts, and from its options under their names on the command line."""
    options = {_SHORT_FLAGS.get(key, key): value for key, value in flags.items()}
    run.convention = "ghz-count-errors" if "count-errors" in options else "ghz"
    run.concurrency = whole(number(options.get("concurrency", ""))) or None
    connections = min(whole(number(options.get("connections", ""))) or 1, limits.CLIENTS)
    if options:
        run.details["connections"] = connections
    run.set_load("protocol", "h2c")
    run.set_load("connections", connections, None if options else "ghz's default")
    workers = run.concurrency or (_WORKERS if options else None)
    # When its time is up ghz closes its connections, and counts the calls in flight as errors.
    closed = sum(count for message, count in errors.items() if _CUT_OFF.search(message))
    is_timed = bool(options.keys() & {"duration", "max-duration"}) or not options
    in_flight = workers if workers and "async" not in options else 1.5 * (run.in_flight or 0) + 5
    aborted = closed if is_timed and closed <= in_flight else 0
    if aborted:
        run.details["aborted"] = aborted
    if (calls := sum(statuses.values())) and calls >= (run.requests or 0):
        run.set_counts(calls - aborted, max(0, calls - statuses.get("OK", 0) - aborted))
        if sum(errors.values()) < calls - statuses.get("OK", 0):
            run.warn_cut_off("the message of each error, so calls that ghz cut off count as failures")
    else:
        run.warn_cut_off("a status for every call, so the error ratio is unknown")
    _set_load(run, options, workers)
    if aborted or (is_timed and options.get("duration-stop") in ("close", "ignore")):
        run.cut_off_at_end()


def _set_load(run: Run, options: dict[str, str], workers: int | None) -> None:
    rate = number(options.get("rps", ""))
    run.varied = any(options.get(f"{what}-schedule", "const") != "const" for what in ("load", "concurrency"))
    if run.varied:
        run.set_clients(run.in_flight, "the mean of a number that varied")
    elif "async" in options:
        run.set_rate(rate or run.rps, None if rate else "the rate reached; --async had no --rps")
    elif rate and workers:
        run.set_paced_workers(rate, workers)
    elif workers and not run.concurrency:
        run.set_clients(workers, "ghz's default")
    else:
        run.set_closed_loop()
    run.set_seconds("duration", run.duration_s)
    if "timeout" in options:
        run.set_seconds("timeout", seconds_of(options["timeout"]))
    else:
        run.set_timeout(_TIMEOUT_S, timed_out=False)
