"""Where a request can spend time. `NAMES` gives each its name in results."""

from typing import Final

ELSEWHERE: Final = 0
"""Time that another job accounts for, as a request's while its visit is at the pod."""
NETWORK: Final = 1
CLIENT_WORK: Final = 2
CLIENT_BACKOFF: Final = 3
PROXY_WORK: Final = 4
SIDECAR_WORK: Final = 5
SERVICE: Final = 6

FIRST_WAIT: Final = 7
CLIENT_RATE_LIMIT: Final = 7
CLIENT_CPU: Final = 8
INGRESS: Final = 9
HOST_CPU: Final = 10
PROXY_CPU: Final = 11
PROXY_CPU_LIMIT: Final = 12
PROXY_DOWN: Final = 13
MAX_CONNS: Final = 14
DIAL: Final = 15
POD_DOWN: Final = 16
POD_CONCURRENCY: Final = 17
ACTIVATOR_SLICE: Final = 18
SIDECAR_CPU: Final = 19
SIDECAR_CPU_LIMIT: Final = 20
POD_WORKERS: Final = 21
POD_CPU: Final = 22
POD_CPU_LIMIT: Final = 23
COLD_START: Final = 24
WARM_POOL: Final = 25
CONCURRENCY_CAP: Final = 26
EXECUTOR: Final = 27
KUBE_CLIENT: Final = 28
CLUSTER_PODS: Final = 29
UNTAP_LEAK: Final = 30
POD_BACKLOG: Final = 31
BATCH_FILL: Final = 32
BATCH_QUEUE: Final = 33
ROLLOUT: Final = 34
NODE_START: Final = 35
CLUSTER_GPUS: Final = 36
INGRESS_CPU: Final = 37
INGRESS_LIMIT: Final = 38
CLIENT_STREAMS: Final = 39
POD_STREAMS: Final = 40

NAMES: Final = (
    "", "network", "client-work", "client-backoff", "proxy-work", "sidecar-work", "service",
    "client-rate-limit", "client-cpu", "ingress", "host-cpu", "proxy-cpu", "proxy-cpu-limit", "proxy-down",
    "max-conns", "dial", "pod-down", "pod-concurrency", "activator-slice", "sidecar-cpu",
    "sidecar-cpu-limit", "pod-workers", "pod-cpu", "pod-cpu-limit", "cold-start", "warm-pool",
    "concurrency-cap", "executor", "kube-client", "cluster-pods", "untap-leak", "pod-backlog",
    "batch-fill", "batch-queue", "rollout", "node-start", "cluster-gpus",
    "ingress-cpu", "ingress-limit", "client-streams", "pod-streams",
)  # fmt: skip
