"""Where Knative reads each setting, and under which spellings. It ignores every other.

See pkg/apis/autoscaling/register.go, pkg/apis/serving/register.go, pkg/autoscaler/config/config.go,
pkg/apis/config/defaults.go and pkg/deployment/config.go.
"""

AUTOSCALING = "autoscaling.knative.dev/"
SIDECAR = "queue.sidecar.serving.knative.dev/"


def _autoscaling(*names: str) -> tuple[str, ...]:
    return tuple(AUTOSCALING + name for name in names)


ANNOTATIONS = {
    "class": _autoscaling("class"),
    "metric": _autoscaling("metric"),
    "target": _autoscaling("target"),
    "stable-window": _autoscaling("window"),
    "activation-scale": _autoscaling("activation-scale"),
    "min-scale": _autoscaling("min-scale", "minScale"),
    "max-scale": _autoscaling("max-scale", "maxScale"),
    "initial-scale": _autoscaling("initial-scale", "initialScale"),
    "scale-down-delay": _autoscaling("scale-down-delay", "scaleDownDelay"),
    "target-burst-capacity": _autoscaling("target-burst-capacity", "targetBurstCapacity"),
    "panic-window-percentage": _autoscaling("panic-window-percentage", "panicWindowPercentage"),
    "panic-threshold-percentage": _autoscaling("panic-threshold-percentage", "panicThresholdPercentage"),
    "metric-aggregation-algorithm": _autoscaling(
        "metric-aggregation-algorithm", "metricAggregationAlgorithm"
    ),
    "target-utilization-percentage": _autoscaling(
        "target-utilization-percentage", "targetUtilizationPercentage"
    ),
    "scale-to-zero-pod-retention-period": _autoscaling(
        "scale-to-zero-pod-retention-period", "scaleToZeroPodRetentionPeriod"
    ),
    "progress-deadline": ("serving.knative.dev/progress-deadline",),
}
"""The annotations of each key under `knative`. Of two spellings on one revision, the first wins."""

ROLLOUT_DURATION = ("serving.knative.dev/rollout-duration", "serving.knative.dev/rolloutDuration")
INGRESS_CLASS = ("networking.knative.dev/ingress.class", "networking.knative.dev/ingress-class")
"""These two are annotations of the Service itself, and not of its template."""

SIDECAR_ANNOTATIONS = {
    "cpu.request": f"{SIDECAR}cpu-resource-request",
    "cpu.limit": f"{SIDECAR}cpu-resource-limit",
    "memory.request": f"{SIDECAR}memory-resource-request",
    "memory.limit": f"{SIDECAR}memory-resource-limit",
}
SIDECAR_PERCENTAGE = (f"{SIDECAR}resource-percentage", f"{SIDECAR}resourcePercentage")

TIMEOUTS = ("timeoutSeconds", "responseStartTimeoutSeconds", "idleTimeoutSeconds")
REVISION_FIELDS = ("containerConcurrency", *TIMEOUTS)

CONFIG_KEYS = {
    "config-autoscaler": (
        "pod-autoscaler-class",
        "enable-scale-to-zero",
        "allow-zero-initial-scale",
        "max-scale-up-rate",
        "max-scale-down-rate",
        "container-concurrency-target-percentage",
        "container-concurrency-target-default",
        "requests-per-second-target-default",
        "target-burst-capacity",
        "panic-window-percentage",
        "panic-threshold-percentage",
        "activator-capacity",
        "initial-scale",
        "max-scale",
        "min-scale",
        "max-scale-limit",
        "stable-window",
        "scale-down-delay",
        "scale-to-zero-grace-period",
        "scale-to-zero-pod-retention-period",
    ),
    "config-defaults": (
        "container-concurrency",
        "container-concurrency-max-limit",
        "allow-container-concurrency-zero",
        "revision-timeout-seconds",
        "max-revision-timeout-seconds",
        "revision-response-start-timeout-seconds",
        "revision-idle-timeout-seconds",
    ),
    "config-deployment": ("progress-deadline",),
    "config-features": (),
    "config-network": ("rollout-duration",),
}
"""The keys of each ConfigMap that are keys under `knative` too."""

DEFAULT_RESOURCES = {
    "config-defaults": {
        "cpu.request": "revision-cpu-request",
        "cpu.limit": "revision-cpu-limit",
        "memory.request": "revision-memory-request",
        "memory.limit": "revision-memory-limit",
    },
    "config-deployment": {
        "sidecar.cpu.request": "queue-sidecar-cpu-request",
        "sidecar.cpu.limit": "queue-sidecar-cpu-limit",
        "sidecar.memory.request": "queue-sidecar-memory-request",
        "sidecar.memory.limit": "queue-sidecar-memory-limit",
    },
}
"""For a function's key: the ConfigMap's key that applies where a revision states nothing."""

LEGACY_CONFIG_KEYS = {
    "config-deployment": {
        "progressDeadline": "progress-deadline",
        "queueSidecarCPURequest": "queue-sidecar-cpu-request",
        "queueSidecarCPULimit": "queue-sidecar-cpu-limit",
        "queueSidecarMemoryRequest": "queue-sidecar-memory-request",
        "queueSidecarMemoryLimit": "queue-sidecar-memory-limit",
    },
    "config-network": {"rolloutDuration": "rollout-duration", "ingress.class": "ingress-class"},
}
"""The older spellings in each ConfigMap, which the newer ones override."""

ACTIVATOR_VARIABLES = {
    "proxy.transport.maxIdleConns": "MAX_IDLE_PROXY_CONNS",
    "proxy.transport.maxIdleConnsPerHost": "MAX_IDLE_PROXY_CONNS_PER_HOST",
    "knative.probe-frequency": "PROBE_FREQUENCY",
    "knative.probe-timeout": "PROBE_TIMEOUT",
}

# config/core/deployments/activator-hpa.yaml. The operator raises both bounds by the same amount.
ACTIVATOR_HPA_RANGE = 19
ACTIVATOR_HPA_TARGET = 100
KOURIER_HPA_RANGE = 9
