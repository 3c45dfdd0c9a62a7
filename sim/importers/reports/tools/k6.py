"""k6's metrics as a run, from whichever output they were read; and its three kinds of summary JSON."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sim.importers.documents import Object, at, list_at, number_at, object_at, text_at
from sim.importers.quantities import duration_text, number, ratio, whole
from sim.importers.reports.run import Run, percentile_name
from sim.schema import limits
from sim.schema.errors import InputError

Statistics = dict[str, float]
"""One metric's statistics under the keys of `--summary-export`, with times in ms."""

EXPECTED = "http_req_duration{expected_response:true}"
_TIMEOUT_S = 60
_GRACEFUL_STOP_S = 30
_NAMES = {"avg": "mean_ms", "med": "p50_ms", "max": "max_ms"}


@dataclass(frozen=True)
class Scenario:
    """What the console says of a run's only scenario."""

    vus: float | None = None
    iterations_per_s: float | None = None
    max_vus: float | None = None
    duration_s: float | None = None
    graceful_stop_s: float | None = None
    is_known: bool = False
    """Whether the console describes the load. If the fields above are empty, it was a ramp or a mixture."""


def wrapped(document: object) -> object:
    """Some scripts save the summary's `metrics` alone."""
    is_bare = object_at(document, "http_req_duration") and object_at(document, "http_reqs")
    return {"metrics": document} if is_bare else document


def read_json(document: Object) -> Iterator[Run | InputError]:
    listed = {text_at(metric, "name") or "": metric for metric in list_at(document, "results", "metrics")}
    found = listed or object_at(document, "metrics")
    if not any(object_at(found, name) for name in ("http_req_duration", "http_reqs", "iteration_duration")):
        return
    metrics = {}
    for name, metric in found.items():
        statistics = object_at(metric, "values") or object_at(metric)
        read = {key: number_at(value) for key, value in statistics.items()}
        metrics[name.replace(" ", "")] = {key: value for key, value in read.items() if value is not None}
    if "http_req_duration" not in metrics and "http_reqs" not in metrics:
        yield no_http(None)
        return
    nested = any(at(metric, "values") for metric in found.values())
    run = Run("k6", "machine-readable" if listed else "handleSummary" if nested else "summary-export")
    run.duration_s = ratio(number_at(document, "state", "testRunDurationMs"), 1000)
    run.duration_s = run.duration_s or number_at(document, "config", "duration")
    yield fill(run, metrics)


def no_http(line: int | None) -> InputError:
    return InputError(
        "this k6 summary has no http_req_duration: it is cut off, or the test sent no HTTP request", line=line
    )


def _latencies(statistics: Statistics) -> Statistics:
    found = {}
    for key, value in statistics.items():
        rank = re.fullmatch(r"p\(?([\d.]+)\)?", key)
        if name := percentile_name(number(rank[1])) if rank else _NAMES.get(key):
            found[name] = value
    return found


def fill(run: Run, metrics: dict[str, Statistics], scenario: Scenario | None = None) -> Run:
    """Completes `run` from k6's metrics."""
    timing, failed = metrics.get("http_req_duration", {}), metrics.get("http_req_failed", {})
    for name, value in _latencies(timing).items():
        setattr(run, name, value)
    # In http_req_failed a "pass" is a request for which "failed" was true.
    failures = failed.get("passes", failed.get("matches"))
    judged = failed.get("total", (failures or 0) + failed.get("fails", 0))
    counter = metrics.get("http_reqs", {})
    if run.requests is None:
        run.requests = whole(counter.get("count", timing.get("count", judged or None)))
    run.rps = counter.get("rate")
    run.duration_s = ratio(run.requests, run.rps) or run.duration_s
    if run.rps is None and (rps := ratio(run.requests, run.duration_s)):
        run.metrics["rps"] = rps
    if failed:
        counted = ratio(failures, judged)
        run.error_ratio = failed.get("value", failed.get("rate")) if counted is None else counted
    elif run.error_ratio is None:
        run.warnings.append("it has no http_req_failed (k6 before 0.31), so the error ratio is unknown")
    if run.error_ratio and run.error_ratio < 1:
        run.metrics |= {f"ok_{name}": value for name, value in _latencies(metrics.get(EXPECTED, {})).items()}
    if "http_req_waiting" in metrics:
        run.set_ttfb(_latencies(metrics["http_req_waiting"]))
    run.receiving_ms = metrics.get("http_req_receiving", {}).get("avg")
    vus = metrics.get("vus", {})
    run.concurrency = whole(vus.get("max", vus.get("value")) or (scenario.vus if scenario else None)) or None
    if dropped := whole(metrics.get("dropped_iterations", {}).get("count")):
        run.details["dropped_iterations"] = dropped
        run.warnings.append(f"k6 dropped {dropped} iterations, so it sent less than it was asked to")
    _set_load(run, metrics, scenario or Scenario())
    return run


def _set_load(run: Run, metrics: dict[str, Statistics], scenario: Scenario) -> None:
    iterations = metrics.get("iterations", {}).get("count")
    per_iteration = ratio(run.requests, iterations) or 1
    iteration_ms = metrics.get("iteration_duration", {}).get("avg")
    rps = run.values().get("rps")
    # The mean number of users inside an iteration.
    busy = rps / per_iteration * iteration_ms / 1000 if rps and iteration_ms else None
    vus = metrics.get("vus", {})
    held = run.concurrency and (vus.get("min") == run.concurrency or (busy or 0) > 0.9 * run.concurrency)
    duration_s = run.duration_s
    dropped = metrics.get("dropped_iterations", {}).get("count", 0)
    is_overloaded = dropped > 0.02 * (iterations or run.requests or 0)
    # maxVUs bounds the requests in flight only if an iteration is nothing but its request.
    is_one_request = run.mean_ms and (iteration_ms or run.mean_ms) < 1.1 * run.mean_ms
    allocated = metrics.get("vus_max", {})
    max_vus = scenario.max_vus or allocated.get("max", allocated.get("value")) or run.concurrency
    can_drop = is_one_request and max_vus
    if scenario.iterations_per_s and (can_drop or not is_overloaded):
        duration_s = scenario.duration_s or duration_s
        whole_number = abs(per_iteration - round(per_iteration)) < 0.02 * per_iteration
        run.set_rate(scenario.iterations_per_s * (round(per_iteration) if whole_number else per_iteration))
        if can_drop and iteration_ms and (scenario.max_vus or dropped):
            run.set_load("maxClients", min(round(max_vus or 0), limits.CLIENTS))
    elif scenario.vus or held:
        duration_s = scenario.duration_s or duration_s
        run.set_clients(scenario.vus or run.concurrency)
        if iteration_ms and run.mean_ms:
            blocked_ms = metrics.get("http_req_blocked", {}).get("avg", 0)
            pause_ms = iteration_ms / per_iteration - run.mean_ms - blocked_ms
            if pause_ms > 0.02 * run.mean_ms:
                run.set_seconds("thinkTime", pause_ms / 1000, "the part of an iteration outside its requests")
    elif is_overloaded and can_drop and rps and duration_s:
        run.set_rate(rps + dropped / duration_s, "the iterations that k6 sent and those that it dropped")
        run.set_load("maxClients", min(round(max_vus or 0), limits.CLIENTS), "the users that k6 allocated")
    elif busy and (is_overloaded or not dropped):
        run.set_thinking_users(max(busy, run.in_flight or 0), "the mean of a number that varied")
    else:
        run.set_rate(rps, "the mean rate; the report does not state one steady load")
    is_inferred = bool(run.assumed.keys() & {"load.clients", "load.rate"})
    run.varied = is_inferred and (scenario.is_known or "load.maxClients" not in run.assumed)
    run.set_seconds("duration", duration_s)
    if scenario.graceful_stop_s is None:
        run.set_seconds("gracefulStop", _GRACEFUL_STOP_S, "k6's default")
    else:
        run.set_load("gracefulStop", duration_text(scenario.graceful_stop_s))
    run.set_timeout(_TIMEOUT_S, timed_out=bool(run.error_ratio) and (run.max_ms or 0) > 990 * _TIMEOUT_S)
    if metrics.get("http_req_connecting", {}).get("med"):
        run.set_load("keepAlive", False, "most requests spent time connecting")
