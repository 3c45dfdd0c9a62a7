"""Recorded series by the function that they belong to, lined up on common steps."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from sim.importers.prometheus.recognition import Recorded
from sim.importers.prometheus.telemetry import (
    CODE_LABELS,
    EVERY_FUNCTION,
    OUTERMOST_FIRST,
    POD_GROUP,
    Kind,
    Labels,
    Telemetry,
    Vantage,
    Workload,
    qualified,
)
from sim.importers.rates.series import Array
from sim.importers.text import listed
from sim.schema import limits
from sim.schema.errors import InputError

_FUNCTION_LABELS = ("function_name", "service_name", "kn_service_name", "function")
_NAMESPACE_LABELS = ("function_namespace", "namespace_name", "k8s_namespace_name")
_POD_LABELS = ("pod", POD_GROUP, "deployment", "k8s_pod_name")
_FAILED = re.compile("5|429|499")
_LONGEST_START_S = 900
"""A pod that turned ready later than this after its creation was recovering, not starting."""
_MOST_STEPS = 1_000_000


def _first(labels: Labels, names: Iterable[str]) -> str | None:
    return next((labels[name] for name in names if labels.get(name)), None)


def _has_failed(series: Recorded) -> bool:
    code = _first(series.labels, CODE_LABELS)
    return bool(_FAILED.match(code)) if code else series.kind == "failures"


def _is_one_container(series: Recorded) -> bool:
    """cAdvisor also gives each pod's total, as a series with no container."""
    container = series.labels.get("container")
    return container != "POD" and (bool(container) or not {"id", "image"} & series.labels.keys())


class Steps:
    """The common steps. A value is NaN in a step that its series do not cover."""

    def __init__(self, traffic: Sequence[Recorded]) -> None:
        self.length = min(each.step for each in traffic)
        first = min(each.starts[0] for each in traffic)
        span = max(each.starts[-1] + each.step for each in traffic) - first
        count = round(span / self.length)
        if span > limits.SIMULATED_SECONDS + self.length or not 2 <= count <= _MOST_STEPS:
            raise InputError("the request rates must cover from two steps to 31 days; export such a range")
        self.edges: Array = first + self.length * np.arange(count + 1.0)

    def _spread(self, series: Recorded) -> tuple[Array, Array]:
        """Its mean in each step, a gap counting as 0, and the part of each step that it covers."""
        lengths = np.minimum(np.diff(series.starts, append=np.inf), series.step)
        knots = np.column_stack([series.starts, series.starts + lengths]).ravel()

        def mean(values: Array | float) -> Array:
            areas = np.append(0, (values * lengths).cumsum()).repeat(2)[1:-1]
            return np.asarray(np.diff(np.interp(self.edges, knots, areas)) / self.length)

        return mean(series.values), mean(1.0)

    def total(self, found: Iterable[Recorded], choose: np.ufunc = np.fmax) -> Array | None:
        """Each source's series add up. Sources repeat or continue each other, so one is chosen in a step."""
        sources: dict[str, dict[str, tuple[Array, Array]]] = defaultdict(dict)
        for series in found:
            same, spread = repr(sorted(series.labels.items())) + series.name, self._spread(series)
            known = sources[series.source].get(same, spread)
            sources[series.source][same] = np.maximum(known[0], spread[0]), np.maximum(known[1], spread[1])
        totals = []
        for parts in sources.values():
            total, covered = np.sum(list(parts.values()), axis=0)
            totals.append(np.where(covered > 0.45, total / np.clip(covered, 0.45, 1), np.nan))
        return reduce(choose, totals) if totals else None


@dataclass(frozen=True)
class Timings:
    """What one vantage saw in each step, for each second."""

    requests: Array
    seconds: Array | None
    buckets: dict[float, Array]
    """The requests that took at most so many seconds."""


class Component:
    """The history of one function, or of the proxy."""

    def __init__(self, series: list[Recorded], steps: Steps, telemetry: Telemetry) -> None:
        self.series = series
        self.steps = steps
        self._telemetry = telemetry

    def of(self, *kinds: Kind, at: Vantage | None = None) -> list[Recorded]:
        return [
            each
            for each in self.series
            if each.kind in kinds and at in (None, each.vantage or self._telemetry.sees_all)
        ]

    @property
    def has_statuses(self) -> bool:
        return bool(self.of("failures")) or any(_first(s.labels, CODE_LABELS) for s in self.of("requests"))

    @property
    def has_proxying_sidecar(self) -> bool:
        return self._telemetry.sees_all == "sidecar"

    def counted(self, at: Vantage) -> Array:
        whole = [each for each in self.of("buckets", at=at) if each.bound_s == np.inf]
        return self._or_zero(self.of("requests", at=at) or whole)

    def _or_zero(self, found: Iterable[Recorded]) -> Array:
        total = self.steps.total(found)
        return np.zeros(len(self.steps.edges) - 1) if total is None else np.nan_to_num(total)

    def _failed(self, at: Vantage) -> Array:
        return self._or_zero(filter(_has_failed, self.of("requests", "failures", at=at)))

    @cached_property
    def failures(self) -> Array:
        """Answers with a 5xx or 429, and requests whose client left."""
        return reduce(np.maximum, map(self._failed, OUTERMOST_FIRST))

    @cached_property
    def requests(self) -> Array:
        """Those that reached a pod, and those that failed before one. No request counts twice."""
        in_pods = np.maximum(self.counted("sidecar"), self.counted("application"))
        turned_away = np.maximum(self._failed("proxy") - self._failed("sidecar"), 0)
        return np.asarray(np.maximum(self.counted("proxy"), in_pods + turned_away))

    def timings(self, at: Vantage) -> Timings | None:
        sums, buckets = self.of("seconds", at=at), self.of("buckets", at=at)
        if not sums and not buckets:
            return None
        requests, seconds = self.counted(at), self.steps.total(sums)
        requests = requests if requests.any() else self.requests
        lost_s = max((each.metric.lost_s for each in sums if each.metric), default=0.0)
        bounds = sorted({each.bound_s for each in buckets if each.bound_s})
        totals = {bound: self.steps.total(b for b in buckets if b.bound_s == bound) for bound in bounds}
        within = {bound: total for bound, total in totals.items() if total is not None}
        return Timings(requests, None if seconds is None else seconds + lost_s * requests, within)

    @cached_property
    def pods(self) -> Array | None:
        """The ready pods, or else those that use CPU. A pod's series can outlast it, so the fewest count."""
        counts = [each for each in self.of("pods") if each.labels.get("condition", "true") == "true"]
        if counts:
            return self.steps.total(counts, np.fmin)
        by_pod: dict[str, list[Recorded]] = defaultdict(list)
        for each in self.of("cpu"):
            by_pod[each.labels.get("pod", "")].append(each)
        totals = [self.steps.total(own) for pod, own in by_pod.items() if pod]
        running = [each > 0 for each in totals if each is not None]
        return np.sum(running, axis=0, dtype=float) if running else None

    def _containers(self, kind: Kind, is_sidecar: bool | None) -> list[Recorded]:
        found = list(filter(_is_one_container, self.of(kind)))
        found = [each for each in found if "container" in each.labels] or found
        name = self._telemetry.sidecar
        return [each for each in found if is_sidecar in (None, each.labels.get("container", "") == name)]

    def cores(self, is_sidecar: bool | None = None) -> Array | None:
        """Of all pods together: of their sidecars, of the other containers, or by default of both."""
        return self.steps.total(self._containers("cpu", is_sidecar))

    def memory(self, is_sidecar: bool) -> float | None:
        """The typical working set of the largest container, in bytes."""
        found = self._containers("memory", is_sidecar)
        single = [each for each in found if _first(each.labels, ("pod", POD_GROUP))]
        return max((float(np.median(each.values)) for each in single), default=None)

    def start_times(self) -> list[float]:
        """Of each pod. Its first `ready` counts, since a restart moves the later ones."""

        def instants(kind: Kind) -> dict[str | None, float]:
            return {_first(each.labels, ("uid", "pod")): each.values.min() for each in self.of(kind)}

        created, ready = instants("created"), instants("ready")
        times = (float(ready[pod] - created[pod]) for pod in created.keys() & ready.keys())
        return sorted(seconds for seconds in times if 0 <= seconds < _LONGEST_START_S)


def _is_traffic(series: Recorded) -> bool:
    return series.kind == "requests" or series.bound_s == np.inf


class History:
    """Raises InputError if no request rate is of one of the workloads, or if one's may be of a namesake."""

    def __init__(
        self, series: Sequence[Recorded], workloads: Sequence[Workload], telemetry: Telemetry
    ) -> None:
        self._workloads = workloads
        of_proxy = [each for each in series if _is_of_proxy(each, telemetry)]
        others = [each for each in series if each not in of_proxy]
        owners = {each: self._owner(each) for each in others}
        # Labels such as `service` or a column's heading name functions only if they do so for one of ours.
        naming = {each.source for each, owner in owners.items() if owner is not None}
        for each in others:
            if owners[each] is None and len(workloads) == 1 and each.source not in naming:
                owners[each] = None if _names_another(each, workloads[0]) else 0
        traffic = [each for each in others if owners[each] is not None and _is_traffic(each)]
        if all(map(_has_failed, traffic)):
            raise InputError(_no_traffic(series, workloads))
        self.steps = Steps([each for each in traffic if each.kind == "requests"] or traffic)
        self.functions = [
            Component([each for each in others if owners[each] == index], self.steps, telemetry)
            for index in range(len(workloads))
        ]
        """In the order of the workloads."""
        for workload, function in zip(workloads, self.functions, strict=True):
            _refuse_namesakes(workload, function.series)
        through = [each for each in others if each.kind == "requests"]
        self.proxy = Component([*of_proxy, *through], self.steps, telemetry)
        """With the requests of every function, also of those that no manifest names."""
        self.strangers = [
            each
            for each in through
            if owners[each] is None and _first(each.labels, _FUNCTION_LABELS) != EVERY_FUNCTION
        ]
        """The request rates of those functions."""

    def _owner(self, series: Recorded) -> int | None:
        found = [index for index, each in enumerate(self._workloads) if _is_of(series, each)]
        return found[0] if len(found) == 1 else None


def _is_of_proxy(series: Recorded, telemetry: Telemetry) -> bool:
    labels = series.labels
    if series.kind not in ("cpu", "memory", "pods", "created", "ready") or _first(labels, _FUNCTION_LABELS):
        return False
    is_its_pod = re.fullmatch(telemetry.proxy_pods, _first(labels, _POD_LABELS) or "")
    return bool(is_its_pod) or telemetry.proxy in (labels.get("container"), labels.get("deployment"))


def names_in(heading: str, labels: Labels) -> set[str]:
    """What may name a series' function: its labels' values, or else the words of its heading."""
    return set(labels.values() or re.findall(r"(?<![/\w.-])[\w.-]+", heading.lower()))


def _namespace(series: Recorded) -> str | None:
    return _first(series.labels, _NAMESPACE_LABELS)


def _is_of(series: Recorded, workload: Workload) -> bool:
    labels = series.labels
    name = _first(labels, _FUNCTION_LABELS)
    if workload.name is None:
        return name != EVERY_FUNCTION
    if name:
        return name == workload.name and (_namespace(series) or workload.namespace) == (
            workload.namespace or _namespace(series)
        )
    if pod := _first(labels, _POD_LABELS):
        expected = workload.pod_namespace
        return workload.has_pod(pod) and expected in (None, labels.get("namespace", expected))
    if revision := _first(labels, ("revision_name", "kn_revision_name")):
        return workload.has_pod(f"{revision}-deployment")
    return workload.name in names_in(series.name, labels)


def _names_another(series: Recorded, workload: Workload) -> bool:
    """A bare request rate may be labelled by the pods of a proxy, which say nothing of the function."""
    is_by_pod = series.metric is not None or series.kind != "requests"
    return bool(_first(series.labels, (*_FUNCTION_LABELS, *(_POD_LABELS if is_by_pod else ()))))


def _refuse_namesakes(workload: Workload, series: Sequence[Recorded]) -> None:
    namespaces = sorted({namespace for each in series if (namespace := _namespace(each))})
    if workload.name and len(namespaces) > 1:
        raise InputError(
            f"a function named {workload.name!r} is in the namespaces {listed(namespaces)}; "
            "write metadata.namespace in its manifest, or add --namespace"
        )


def _no_traffic(series: Sequence[Recorded], workloads: Sequence[Workload]) -> str:
    rates = [each for each in series if _is_traffic(each) and not _has_failed(each)]
    if not rates:
        return "these series hold no request rate, and nothing else is replayed as one; add an export of it"
    named = {
        qualified(_namespace(each), _first(each.labels, _FUNCTION_LABELS) or each.name) for each in rates
    }
    wanted = listed([qualified(each.namespace, each.name) for each in workloads], 3)
    return f"no request rate is that of {wanted}; they are of {listed(sorted(named), 4)}, so check the names"
