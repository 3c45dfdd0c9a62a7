"""The names of the metrics and of the limits, with their meanings."""

PERCENTILES = {"p50_ms": 0.5, "p90_ms": 0.9, "p95_ms": 0.95, "p99_ms": 0.99, "p999_ms": 0.999}

_LATENCY = {
    "mean_ms": "mean latency",
    **{name: f"latency at percentile {100 * rank:g}, within 1%," for name, rank in PERCENTILES.items()},
    "max_ms": "longest latency",
}

REQUEST_METRICS = {
    "requests": "requests sent, as the client sees them after its retries",
    "failures": "those of them that failed",
    "error_ratio": "failures / requests",
    "rps": "endings a second, failures included",
    "goodput": "successes a second",
    **{
        name: f"{meaning} of all requests, a timeout at its full length" for name, meaning in _LATENCY.items()
    },
    **{f"ok_{name}": f"{meaning} of successes" for name, meaning in _LATENCY.items()},
    "ttfb_mean_ms": "mean time to the first byte of a success",
    **{
        f"ttfb_p{rank}_ms": f"time to the first byte of a success at percentile {rank}"
        for rank in (50, 90, 95, 99)
    },
    "cold_requests": "successes that waited for a pod to start",
    "cold_p50_ms": "their median latency",
    "cold_p95_ms": "their 95th percentile",
    "cold_max_ms": "their longest latency",
    "retries": "attempts that clients made beyond the first",
    "dropped": "open-loop arrivals not sent because `maxClients` were in flight",
    "dropped_ratio": "dropped / (requests + dropped)",
}
"""These also exist for each function, load and phase."""

SYSTEM_METRICS = {
    "dials_per_request": "upstream dials started, per request entering the proxy",
    "connections_peak": "open upstream connections of the busiest replica",
    "proxy_cpu_cores": "mean CPU of all replicas together",
    "proxy_cpu_peak_cores": "CPU of the busiest replica in its busiest second",
    "proxy_throttled_ratio": "the part of the time that a CPU limit froze a replica",
    "proxy_memory_mib": "peak memory of the largest replica",
    "proxy_memory_mean_mib": "mean memory of a replica",
    "proxy_replicas_mean": "mean number of replicas, starting and draining ones included",
    "proxy_replicas_peak": "the most replicas at once",
    "oom_kills": "replicas, and containers of function pods, killed for their memory",
    "ingress_cpu_cores": "mean CPU of all gateways together",
    "ingress_replicas_mean": "mean number of gateways, starting ones included",
    "pods_peak": "the most pods given to functions at once",
    "pods_final": "pods given to functions at the end",
    "pod_seconds": "their number summed over time, with those that are terminating",
    "pod_cpu_cores": "mean CPU of all function pods together, sidecars included",
    "cold_starts": "pods started or specialized for a function",
    "in_flight_mean": "mean number of requests that clients are waiting for",
    "wasted_requests": "requests that a pod served after their caller gave up",
    "wasted_ratio": "their part of all that pods served",
}
"""These also exist for each phase."""

OPTIONAL_POD_METRICS = {
    "pod_memory_mib": "peak memory of the largest application container",
    "pod_memory_mean_mib": "mean memory of an application container",
    "sidecar_memory_mib": "peak memory of the largest sidecar",
    "sidecar_memory_mean_mib": "mean memory of a sidecar",
    "pod_oom_kills": "containers of function pods killed for their memory",
    "batch_size_mean": "mean number of requests in a batch",
}
OPTIONAL_METRICS = {
    **OPTIONAL_POD_METRICS,
    "rollout_seconds": "time from each deploy until its revision had its whole share, summed",
    "rollouts_unfinished": "deploys that failed, or were still under way at the end",
    "nodes_added": "nodes that the cluster autoscaler brought",
    "nodes_peak": "the most nodes at once",
}
"""A run has these only if it uses their mechanism. They also exist for each phase."""

POD_METRICS = ("pods_peak", "pods_final", "pod_seconds", "cold_starts", *OPTIONAL_POD_METRICS)
"""The system metrics that also exist for each function, and for each revision."""

PLATFORM_METRICS = {
    "fission": {
        "hit_ratio": "index hits / index look-ups",
        "index_misses": "look-ups that found no ready endpoint",
        "fallbacks": "look-ups that went to the executor for another reason",
        "fallbacks_all_busy": "fallbacks because every pod was at requestsPerPod",
        "fallbacks_all_quarantined": "fallbacks because every pod was quarantined",
        "fallbacks_strict": "fallbacks for strict enforcement or onceOnly",
        "fallbacks_no_endpoints": "fallbacks of a newdeploy function with no ready pod",
        "quarantines": "addresses quarantined",
        "specializations": "pods specialized",
        "executor_429s": "refusals by the executor, before the router's retries",
        "pool_pod_seconds": "generic pods of the warm pools, summed over time",
    },
    "knative": {
        "mode_switches": "changes between proxy and serve mode",
        "proxy_mode_ratio": "the part of the time with the activator in the path",
        "panic_ratio": "the part of the time that the autoscaler was in panic",
        "desired_pods_peak": "the most pods that the autoscaler asked for",
    },
}
"""These also exist for each phase."""

METRICS = {
    **REQUEST_METRICS,
    **SYSTEM_METRICS,
    **OPTIONAL_METRICS,
    **{name: meaning for metrics in PLATFORM_METRICS.values() for name, meaning in metrics.items()},
}

SCOPES = ("function", "load", "phase")

BOTTLENECKS = {
    "none": "nothing: requests hardly wait or fail",
    "client-rate-limit": "the client's own token bucket; raise its qps",
    "client-cpu": "the load generator's CPU; give it more cores",
    "client-streams": "the streams of the load's HTTP/2 connections; give it more connections",
    "ingress": "the bottleneck in front of the proxy; give it more workers",
    "ingress-cpu": "the gateway's cores or CPU limit; raise them, or add gateways and client connections",
    "ingress-limit": "the gateway's limits on connections and requests for one function; add gateways",
    "host-cpu": "the cores of a shared host; add cores or move something off it",
    "proxy-cpu": "the proxy's cores; add cores or replicas",
    "proxy-cpu-limit": "the proxy's CPU limit; raise or remove it",
    "proxy-memory": "the proxy's memory limit; hold fewer requests or raise it",
    "proxy-queue": "the proxy's bound on held requests; raise maxRequests or serve faster",
    "proxy-down": "a replica that is gone or stalled; lengthen preStop or the drain, or add replicas",
    "max-conns": "MaxConnsPerHost; raise it",
    "dial": "dialling upstream; keep more idle connections",
    "ports": "the proxy's ephemeral ports; keep more idle connections",
    "pod-down": "a pod that is gone, stalled or not answering dials",
    "pod-concurrency": "containerConcurrency x pods; raise either",
    "activator-slice": "an activator's slice is full while another's has room; change the number of either",
    "sidecar-cpu": "the sidecar's cores; add cores or pods",
    "sidecar-cpu-limit": "the sidecar's CPU limit; raise or remove it",
    "pod-backlog": "a busy event loop is slow to accept connections; keep more idle ones, or add pods",
    "pod-workers": "the application's workers; add workers or pods",
    "pod-streams": "chunks that slow as a pod's streams grow; add pods, or let fewer into each",
    "pod-cpu": "the function's cores, or the one thread of each process; add cores, processes or pods",
    "pod-cpu-limit": "the function's CPU limit; raise it or add pods",
    "pod-memory": "the function's memory limit; raise it, or let fewer requests into a pod",
    "sidecar-memory": "the sidecar's memory limit; raise it, or add pods",
    "batch-fill": "waiting for a batch to fill; lower maxLatency or maxSize, or let more requests into a pod",
    "batch-queue": "a pod runs one batch at a time; raise maxSize or add pods",
    "rollout": "a new revision got traffic before it had the pods; raise min-scale or rollout-duration",
    "cold-start": "waiting for a pod to start or be specialized; keep some warm",
    "warm-pool": "Fission's warm pool ran empty; raise poolsize",
    "concurrency-cap": "Fission's concurrency or pending cap; raise it or requestsPerPod",
    "executor": "Fission's executor; take it off the warm path with the index",
    "untap-leak": "slots that Fission v1.25 to v1.27 never gives back; use the index, or a later release",
    "kube-client": "the executor's Kubernetes client rate limit; raise its qps",
    "cluster-pods": "the pods that the cluster can hold; add nodes",
    "cluster-gpus": "the cluster's GPUs; add nodes that have some",
    "node-start": "waiting for the cluster autoscaler's new nodes; keep spare room on the nodes",
    "timeout": "a timeout shorter than the work itself; lengthen it",
}
"""What can limit a point, and what relieves it."""

WORK_STAGES = {
    "network": "on the wire",
    "client-work": "in the load generator and the ingress",
    "client-backoff": "between a client's retries",
    "proxy-work": "on the proxy's CPU",
    "sidecar-work": "on the sidecar's CPU",
    "service": "in the application",
}
"""Where a request spends the time that is not waiting at one of the `BOTTLENECKS`."""
