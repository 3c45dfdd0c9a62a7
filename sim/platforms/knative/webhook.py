"""The values that Knative's webhook rejects, beyond those that the experiment's schema already refuses.

See pkg/apis/autoscaling/annotation_validation.go, pkg/apis/serving/metadata_validation.go,
pkg/apis/serving/v1/revision_validation.go and pkg/autoscaler/config/config.go.
"""

from sim.platforms.knative.control.rules import Rules
from sim.schema.platforms.knative import KnativeRevision

_LONGEST_TIMEOUT = 600
_HIGHEST_CONCURRENCY = 1000


def rejection(key: str, rules: Rules, cluster: KnativeRevision, deployed: Rules) -> str | None:
    """Why a revision or a ConfigMap cannot have this key's value in `rules`; None if it can.

    A limit that no ConfigMap states is at least the value that is `deployed` already.
    """
    if key == "containerConcurrency":
        most = cluster.container_concurrency_max_limit or max(_HIGHEST_CONCURRENCY, deployed.concurrency)
        if rules.concurrency > most:
            return (
                f"Knative rejects more than {most}, unless knative.container-concurrency-max-limit is raised"
            )
        if rules.concurrency == 0 and cluster.allow_container_concurrency_zero is False:
            return "Knative rejects 0, because knative.allow-container-concurrency-zero is false"
    if key == "timeoutSeconds":
        most = cluster.max_revision_timeout_seconds or max(_LONGEST_TIMEOUT, deployed.timeout_seconds)
        if rules.timeout_seconds > most:
            return f"Knative rejects more than {most}, unless knative.max-revision-timeout-seconds is raised"
    if key == "initial-scale" and rules.initial_scale == 0:
        is_allowed = cluster.allow_zero_initial_scale or deployed.initial_scale == 0
        return None if is_allowed else "Knative rejects 0, unless knative.allow-zero-initial-scale is true"
    if key in ("max-scale", "max-scale-limit") and (most := cluster.max_scale_limit or 0):
        return None if 0 < rules.max_scale <= most else f"max-scale-limit admits a max-scale from 1 to {most}"
    durations = {
        "scale-down-delay": rules.scale_down_delay,
        "progress-deadline": rules.progress_deadline,
        "rollout-duration": rules.rollout_duration,
    }
    if durations.get(key, 0) % 1:
        return "Knative takes only whole seconds"
    return None


def annotation_rejection(key: str, rules: Rules) -> str | None:
    """As `rejection`, for what only an annotation is held to."""
    if key == "panic-threshold-percentage" and not 1.1 <= rules.panic_threshold <= 10:
        return "Knative takes an annotation only from 110 to 1000"
    return None
