"""Fission's releases, and the values that the Helm chart of each one reads (charts/fission-all)."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from sim.importers.manifests.draft import RESOURCES
from sim.importers.manifests.manifest import Manifest

LATEST = 27
MAIN = LATEST + 1
"""A release is its minor version, and the main branch follows the latest."""
STREAMING = 26
"""The first release with `spec.streaming`."""
_MODELS = {
    10: "fission-1.10",
    25: "fission-1.25",
    26: "fission-1.26",
    27: "fission-1.27",
    MAIN: "fission-main",
}


@dataclass(frozen=True)
class ChartValue:
    name: str
    since: int = 0
    """The first release whose templates read it."""
    variable: str | None = None
    """The router's environment variable that it becomes."""
    is_seconds: bool = False
    """Whether it is a duration written as a bare, whole number of seconds."""


def _same_name(name: str, since: int = 0, variable: str | None = None) -> dict[str, ChartValue]:
    return {f"fission.{name}": ChartValue(name, since, variable)}


VALUES = {
    "proxy.termination.preStop": ChartValue("router.preStopSleep", MAIN, is_seconds=True),
    "proxy.termination.drain": ChartValue(
        "router.gracefulShutdownTimeout", MAIN, "GRACEFUL_SHUTDOWN_TIMEOUT"
    ),
    "proxy.transport.maxIdleConnsPerHost": ChartValue(
        "router.roundTrip.maxIdleConnsPerHost", 26, "ROUTER_ROUND_TRIP_MAX_IDLE_CONNS_PER_HOST"
    ),
    "proxy.transport.disableKeepAlives": ChartValue(
        "router.roundTrip.disableKeepAlive", 0, "ROUTER_ROUND_TRIP_DISABLE_KEEP_ALIVE"
    ),
    **_same_name("router.roundTrip.timeout", 0, "ROUTER_ROUND_TRIP_TIMEOUT"),
    **_same_name("router.roundTrip.timeoutExponent", 0, "ROUTER_ROUNDTRIP_TIMEOUT_EXPONENT"),
    **_same_name("router.roundTrip.maxRetries", 0, "ROUTER_ROUND_TRIP_MAX_RETRIES"),
    **_same_name("router.svcAddressMaxRetries", 0, "ROUTER_SVC_ADDRESS_MAX_RETRIES"),
    **_same_name("router.svcAddressUpdateTimeout", 0, "ROUTER_SVC_ADDRESS_UPDATE_TIMEOUT"),
    **_same_name("router.endpointSliceCache.mode", 26, "ROUTER_ENDPOINTSLICE_CACHE_MODE"),
    **_same_name("router.endpointSliceCache.endpointLB", 26, "ROUTER_ENDPOINTSLICE_ENDPOINT_LB"),
    **_same_name("executor.adoptExistingResources"),
    **_same_name("executor.podReadyTimeout"),
    **_same_name("executor.specializationConcurrency", 26),
    **_same_name("executor.maxPendingSpecializations", MAIN),
    **_same_name("executor.provisionedConcurrency.enabled", MAIN),
    **_same_name("executor.provisionedConcurrency.maxPerFunction", MAIN),
    **_same_name("executor.provisionedConcurrency.maxInflightPerFunction", MAIN),
    **_same_name("executor.provisionedConcurrency.reconcileInterval", MAIN),
    "fission.executor.objectReaperInterval": ChartValue("executor.objectReaperInterval", 18, is_seconds=True),
    "fission.executor.kubeClient.qps": ChartValue("kubernetesClientQPS", 20),
    "fission.executor.kubeClient.burst": ChartValue("kubernetesClientBurst", 20),
}
"""The chart's value for each of an experiment's keys, apart from the router's replicas and resources."""

SECTIONS_SINCE = {
    "router.replicas": 19,
    "router.autoscaling": 25,
    "router.strategy": 25,
    "router.terminationGracePeriodSeconds": 25,
    "executor.functionServices": 26,
}
POOLMGR_REAPER = "executor.poolmgr.objectReaperInterval"
FETCHER = {
    f"sidecar.{key}": f"fetcher.resource.{'cpu' if resource == 'cpu' else 'mem'}.{bound}"
    for key, (bound, resource) in RESOURCES.items()
}


def image_tag(manifests: Iterable[Manifest]) -> str | None:
    """The last `imageTag` in the chart's values."""
    tags = [each.settings.get("imageTag") for each in manifests]
    return next((tag for tag in reversed(tags) if isinstance(tag, str)), None)


def tagged_release(manifests: Iterable[Manifest]) -> int | None:
    match = re.match(r"v?1\.(\d{1,3})\b", image_tag(manifests) or "")
    return int(match[1]) if match else None


def model_of(release: int) -> str:
    """The bundled model that is nearest to a release."""
    return _MODELS[10 if release <= 10 else min(max(release, 25), MAIN)]


def modelled_release(model: str | None) -> int:
    if model == "fission-rfc-0002":
        return 26
    return next((release for release, name in _MODELS.items() if name == model), LATEST)


def installed_release(model: str | None, manifests: Iterable[Manifest]) -> int:
    """The release of the image's tag, or else of the model. The main branch carries the latest tag."""
    tagged, modelled = tagged_release(manifests), modelled_release(model)
    return modelled if tagged is None or (tagged, modelled) == (LATEST, MAIN) else tagged


def release_name(release: int) -> str:
    return "the main branch" if release == MAIN else f"v1.{release}"


def router_termination(release: int) -> tuple[int, int, int]:
    """The chart's own preStop, drain and grace period, in seconds."""
    return (5, 75, 90) if release >= MAIN else (0, 30, 30)
