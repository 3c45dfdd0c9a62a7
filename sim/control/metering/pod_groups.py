"""Counts of function pods: for all together, for each function and for each revision."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from sim.control.cluster.functions import Functions
from sim.control.cluster.revisions import RevisionPods
from sim.engine.gauge import Gauge
from sim.schema.units import MIB


def revision_suffix(pods: RevisionPods) -> str:
    return f"@{pods.revision.number}/{pods.settings.name}"


@dataclass(frozen=True)
class _Group:
    suffix: str
    size: Gauge
    terminating: list[Gauge]
    revisions: list[RevisionPods]


class PodGroups:
    """A count's name ends in nothing for all pods, `/api` for a function's and `@2/api` for a revision's.

    Counts of memory and of batches exist only for the groups that have any.
    """

    def __init__(self, functions: Functions) -> None:
        self._live = functions.census.live
        self._all = everything = [pods for revisions in functions.revisions.values() for pods in revisions]
        self._groups = [_Group("", functions.census.size, list(functions.terminating.values()), everything)]
        for name, revisions in functions.revisions.items():
            self._groups.append(
                _Group(f"/{name}", functions.sizes[name], [functions.terminating[name]], revisions)
            )
            for pods in revisions if len(revisions) > 1 else ():
                self._groups.append(_Group(revision_suffix(pods), pods.size, [pods.terminating], [pods]))

    def counters(self) -> dict[str, float]:
        counters: dict[str, float] = {}
        for group in self._groups:
            counters[f"pod_seconds{group.suffix}"] = sum(
                (each.area() for each in group.terminating), group.size.area()
            )
            counters[f"cold_starts{group.suffix}"] = int(group.size.arrivals)
            for pods in group.revisions:
                for name, count in _own_counts(pods):
                    counters[name + group.suffix] = counters.get(name + group.suffix, 0.0) + count
        return counters

    def take_peaks(self) -> dict[str, float]:
        peaks: Counter[str] = Counter()
        for group in self._groups:
            peaks[f"pods_peak{group.suffix}"] = int(group.size.take_peak())
            for pods in group.revisions:
                for container, spec in pods.memory.items():
                    name = f"{container}_memory_mib{group.suffix}"
                    used = spec.bytes_for(spec.most_held) / MIB if _pod_seconds(pods) else 0.0
                    dict.update(peaks, {name: max(used, peaks[name])})
        self._reset_memory_peaks()
        return dict(peaks)

    def levels(self) -> dict[str, float]:
        return {f"pods_final{group.suffix}": int(group.size.level) for group in self._groups}

    def _reset_memory_peaks(self) -> None:
        specs = [spec for pods in self._all for spec in pods.memory.values()]
        for spec in specs:
            spec.most_held = 0
        for pod in self._live if specs else ():
            for memory in filter(None, (pod.memory, pod.sidecar_memory)):
                memory.spec.most_held = max(memory.spec.most_held, memory.held)


def _pod_seconds(pods: RevisionPods) -> float:
    return pods.size.area() + pods.terminating.area()


def _own_counts(pods: RevisionPods) -> Iterator[tuple[str, float]]:
    yield "served", int(pods.spec.served)
    for container, spec in pods.memory.items():
        seconds = _pod_seconds(pods)
        yield f"{container}_memory_seconds", seconds
        yield f"{container}_mib_seconds", (spec.base * seconds + spec.per_request * spec.held.area()) / MIB
        yield "pod_oom_kills", int(spec.kills)
    if batch := pods.spec.batch:
        yield "batches", int(batch.batches)
        yield "batched", int(batch.batched)
