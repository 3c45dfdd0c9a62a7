"""The PromQL that fetches the history of some functions."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from sim.importers.prometheus.telemetry import (
    CPU,
    CREATED,
    EVERY_FUNCTION,
    MEMORY,
    POD_GROUP,
    READY,
    READY_PODS,
    Metric,
    Telemetry,
    Workload,
)

_ORIGIN = ("job", "container", "k8s_container_name", POD_GROUP)
"""The labels that tell which program a series is from."""


def _text(value: str) -> str:
    """PromQL's strings are Go's, of which JSON's are a part."""
    return json.dumps(value, ensure_ascii=False)


def _literal(text: str) -> str:
    return re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text)


def _one_of(label: str, values: Iterable[str | None]) -> list[str]:
    """No matcher if any value is unknown."""
    distinct = set(values)
    names = sorted(filter(None, distinct))
    if len(names) < len(distinct):
        return []
    if len(names) == 1:
        return [f"{label}={_text(names[0])}"]
    return [f"{label}=~{_text('|'.join(map(_literal, names)))}"]


def _by_pod_group(vector: str) -> str:
    return f'label_replace({vector}, "{POD_GROUP}", "$1", "pod", "(.*).....")'


class Queries:
    """`labels` are the user's own, which every series must have."""

    def __init__(
        self, telemetry: Telemetry, workloads: Sequence[Workload], labels: Mapping[str, str]
    ) -> None:
        self._telemetry = telemetry
        self._workloads = workloads
        self._labels = [f"{name}={_text(value)}" for name, value in labels.items()]

    def _selector(self, names: Sequence[str], *matchers: str) -> str:
        name, named = (names[0], []) if len(names) == 1 else ("", _one_of("__name__", names))
        return f"{name}{{{', '.join([*named, *matchers, *self._labels])}}}"

    def _functions(self, metric: Metric) -> list[str]:
        assert metric.naming
        return [
            *_one_of(metric.naming.function, (each.name for each in self._workloads)),
            *_one_of(metric.naming.namespace, (each.namespace for each in self._workloads)),
        ]

    def _function_pods(self) -> list[str]:
        """Empty if no function's pods can be told by their names."""
        named = [each for each in self._workloads if each.pod_prefixes]
        starts = "|".join(_literal(start) for each in named for start in each.pod_prefixes)
        namespaces = _one_of("namespace", (each.pod_namespace for each in named))
        return [f"pod=~{_text(f'({starts}).*')}", *namespaces] if named else []

    def _pods(self) -> Iterator[tuple[str, list[str]]]:
        if matchers := self._function_pods():
            yield "pods", matchers
        yield self._telemetry.proxy, [f"pod=~{_text(self._telemetry.proxy_pods)}"]

    def scrape_interval(self, metrics: Iterable[Metric]) -> str:
        """A counter's last rise over its last rate is the time between its last two samples."""
        selectors = [
            self._selector(metric.names, *matchers)
            for metric in metrics
            for matchers in self._selections(metric)
        ]
        return " or ".join(f"quantile(0.5, idelta({each}[5m]) / irate({each}[5m]) > 0)" for each in selectors)

    def _selections(self, metric: Metric) -> list[list[str]]:
        if not metric.naming:
            return [matchers for _, matchers in self._pods()]
        by_pod = self._function_pods() if metric.may_lack_names else []
        return [self._functions(metric), *filter(None, [by_pod])]

    def of_platform(self, metric: Metric, window_s: int) -> Iterator[tuple[str, str]]:
        """Each query, with a name for its file."""
        naming, name = metric.naming, metric.names[0]
        assert naming
        if metric.kind == "pods":
            revisions = self._selector(metric.names, *self._functions(metric))
            yield name, f"sum by ({naming.namespace}, {naming.function}) ({revisions})"
            return
        kept = [
            naming.namespace,
            naming.function,
            *(("namespace", *_ORIGIN) if metric.may_lack_names else ()),
        ]
        kept += {"requests": [naming.code], "buckets": ["le"]}.get(metric.kind, [])

        def rate(*matchers: str) -> str:
            return f"rate({self._selector(metric.names, *matchers)}[{window_s}s])"

        def summed(vector: str) -> str:
            return (
                f"sum by ({', '.join(kept)}) ({_by_pod_group(vector) if metric.may_lack_names else vector})"
            )

        yield name, summed(rate(*self._functions(metric)))
        if metric.may_lack_names:
            unnamed = f'{naming.function}=""'
            yield f"{name}-by-pod", summed(rate(unnamed, *self._function_pods()))
            taken = f"{naming.namespace}, {naming.function}, k8s_container_name"
            targets = self._selector(["target_info"], *self._functions(metric))
            info = f"group by (job, instance, {taken}) ({targets})"
            yield (
                f"{name}-by-target",
                summed(f"{rate(unnamed)} * on (job, instance) group_left ({taken}) {info}"),
            )

    def of_every_function(self, metric: Metric, window_s: int) -> tuple[str, str]:
        """All the requests that the proxy's CPU serves."""
        assert metric.naming
        selector = self._selector(metric.names, f'{metric.naming.function}!=""')
        total = f"sum by ({', '.join(_ORIGIN)}) ({_by_pod_group(f'rate({selector}[{window_s}s])')})"
        named = f'label_replace({total}, "{metric.naming.function}", "{EVERY_FUNCTION}", "", "")'
        return f"{metric.names[0]}-all", named

    def of_containers(self, window_s: int) -> Iterator[tuple[str, str]]:
        groups = f"namespace, {POD_GROUP}"
        for whose, pods in self._pods():
            containers = [*pods, 'container!=""', 'container!="POD"']  # the others repeat the pod's total
            cores = f"rate({self._selector(CPU.names, *containers)}[{window_s}s])"
            yield f"{whose}-cpu", f"sum by ({groups}, container) ({_by_pod_group(cores)})"
            running = _by_pod_group(f"group by (namespace, pod) ({cores})")
            yield f"{whose}-running", f"count by ({groups}) ({running})"
            ready = self._selector(READY_PODS.names, *pods, 'condition="true"')
            yield (
                f"{whose}-ready",
                f"sum by ({groups}) ({_by_pod_group(f'max by (namespace, pod) ({ready})')})",
            )
            memory = _by_pod_group(self._selector(MEMORY.names, *containers))
            yield f"{whose}-memory", f"max by ({groups}, container) ({memory})"

    def of_starts(self, step_s: int) -> Iterator[tuple[str, str]]:
        pods = self._function_pods()
        for metric in (CREATED, READY) if pods else ():
            first = f"min_over_time({self._selector(metric.names, *pods)}[{step_s}s])"
            yield metric.names[0], f"min by (namespace, pod, uid) ({first})"
