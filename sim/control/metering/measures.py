"""From tallies and counters to the named metrics."""

from collections.abc import Iterable

from sim.control.metering.meter import Span
from sim.engine.histogram import Histogram
from sim.path.clients.tally import Tally
from sim.schema.metrics import PERCENTILES, REQUEST_METRICS
from sim.schema.outcome import Metrics


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole > 0 else None


def merged(tallies: Iterable[Tally]) -> Tally:
    total = Tally()
    for tally in tallies:
        total.merge(tally)
    return total


def _latency_metrics(histogram: Histogram, prefix: str) -> Metrics:
    seconds = {
        "mean_ms": histogram.total() / max(1, int(histogram.count)),
        **{name: histogram.percentile(rank) for name, rank in PERCENTILES.items()},
        "max_ms": histogram.longest,
    }
    return {prefix + name: 1000 * value if histogram.count else None for name, value in seconds.items()}


def request_metrics(sent: Tally, ended: list[Tally], seconds: float) -> Metrics:
    """Counts and latencies of what was `sent`; rates of what `ended` in that many seconds."""
    everything = Histogram()
    for histogram in (sent.ok, sent.rejected, sent.unanswered):
        everything.merge(histogram)
    requests, failures = int(sent.sent), int(everything.count - sent.ok.count)
    ttfb = _latency_metrics(sent.times_to_first_byte(), "ttfb_")
    cold = _latency_metrics(sent.cold, "cold_")
    return {
        "requests": requests,
        "failures": failures,
        "error_ratio": ratio(failures, requests),
        "rps": ratio(sum(int(tally.endings) for tally in ended), seconds),
        "goodput": ratio(sum(int(tally.good_endings) for tally in ended), seconds),
        **_latency_metrics(everything, ""),
        **_latency_metrics(sent.ok, "ok_"),
        **{name: value for name, value in ttfb.items() if name in REQUEST_METRICS},
        "cold_requests": int(sent.cold.count),
        **{name: cold[name] for name in ("cold_p50_ms", "cold_p95_ms", "cold_max_ms")},
        "retries": int(sent.retries),
        "dropped": int(sent.dropped),
        "dropped_ratio": ratio(int(sent.dropped), requests + int(sent.dropped)),
    }


def pod_metrics(span: Span, suffix: str = "") -> Metrics:
    counts = span.counts
    metrics: Metrics = {
        "pods_peak": span.peaks[f"pods_peak{suffix}"],
        "pods_final": span.levels[f"pods_final{suffix}"],
        "pod_seconds": counts[f"pod_seconds{suffix}"],
        "cold_starts": counts[f"cold_starts{suffix}"],
    }
    for container in ("pod", "sidecar"):
        if (seconds := counts.get(f"{container}_memory_seconds{suffix}")) is not None:
            metrics[f"{container}_memory_mib"] = span.peaks[f"{container}_memory_mib{suffix}"]
            metrics[f"{container}_memory_mean_mib"] = ratio(
                counts[f"{container}_mib_seconds{suffix}"], seconds
            )
            metrics["pod_oom_kills"] = counts[f"pod_oom_kills{suffix}"]
    if (batches := counts.get(f"batches{suffix}")) is not None:
        metrics["batch_size_mean"] = ratio(counts[f"batched{suffix}"], batches)
    return metrics


def revision_metrics(span: Span, suffix: str) -> Metrics:
    return pod_metrics(span, suffix) | {"goodput": ratio(span.counts[f"served{suffix}"], span.seconds)}


def _gateway_metrics(span: Span) -> Metrics:
    seconds = span.seconds if "ingress_cpu" in span.counts else 0.0
    return {
        "ingress_cpu_cores": ratio(span.counts["ingress_cpu"], seconds),
        "ingress_replicas_mean": ratio(span.counts["ingress_replica_seconds"], seconds),
    }


def system_metrics(span: Span) -> Metrics:
    counts, peaks, seconds = span.counts, span.peaks, span.seconds
    mean_replica_cores = ratio(counts["proxy_cpu"], counts["replica_seconds"]) or 0.0
    return {
        "dials_per_request": ratio(counts["dials"], counts["proxy_requests"]),
        "connections_peak": peaks["connections_peak"],
        "proxy_cpu_cores": ratio(max(counts["proxy_cpu"], 0.0), seconds),  # rounding, after a kill
        "proxy_cpu_peak_cores": max(peaks["proxy_cpu_peak_cores"], mean_replica_cores),
        "proxy_throttled_ratio": ratio(counts["proxy_throttled"], counts["replica_seconds"]),
        "proxy_memory_mib": peaks["proxy_memory_mib"],
        "proxy_memory_mean_mib": ratio(counts["memory_mib_seconds"], counts["memory_replica_seconds"]),
        "proxy_replicas_mean": ratio(counts["replica_seconds"], seconds),
        "proxy_replicas_peak": peaks["proxy_replicas_peak"],
        "oom_kills": counts["oom_kills"] + counts["pod_oom_kills"],
        **_gateway_metrics(span),
        **pod_metrics(span),
        "pod_cpu_cores": ratio(counts["pod_cpu"], seconds),
        "in_flight_mean": ratio(counts["request_seconds"], seconds),
        "wasted_requests": counts["wasted"],
        "wasted_ratio": ratio(counts["wasted"], counts["served"]),
        **{name: counts[name] for name in ("rollout_seconds", "nodes_added") if name in counts},
        **{name: peaks[name] for name in ("nodes_peak",) if name in peaks},
        **{name: span.levels[name] for name in ("rollouts_unfinished",) if name in span.levels},
    }
