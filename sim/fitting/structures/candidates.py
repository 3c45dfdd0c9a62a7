"""The places where the limit of a tested system may be, each started from the operational laws."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sim.fitting.observations.knee import Knee
from sim.fitting.observations.load_tests import LoadTest
from sim.fitting.structures.costs import Costs
from sim.fitting.structures.structure import Candidate, Part, Prior
from sim.schema.server import Kind

_POD_CPU = ("pod-cpu", "pod-cpu-limit", "pod-backlog")
_KINDS: dict[Kind, str] = {
    "node": "an event loop",
    "uvicorn": "an event loop",
    "go": "Go's scheduler",
    "threads": "a pool of threads",
    "gunicorn-threads": "threads under one lock",
    "gunicorn-sync": "blocking processes",
}
_ASSUMED_KIND_IS_RIGHT = 0.85
_SATURATED, _CLEARLY_NOT = 0.92, 0.7
"""Of the cores, in a CPU reading."""
_IN_FRONT = Prior("ingress.serviceTime.lognormal.mean", 300e-6, 0.7, is_speed=True)
"""A port-forward and the way into a GKE cluster took about half a millisecond in the recorded runs."""
_SECOND_LIMIT = 0.9
"""The utilization at which the search for it starts."""
_NEVER_LIMITING_THREADS = 1000
_ODD_SIZE = 0.2
"""Some size of pool fits any plateau, but few people choose one such as 26."""


def candidates(costs: Costs, knee: Knee) -> list[Candidate]:
    """The file as it stands comes first. CPU readings rule out the places that they contradict."""
    found = [Candidate("as-stated", "one that the file states", (), 1.0, costs.common() + costs.wait())]
    if knee.only_streams_slowed or not knee.is_in_sight:
        return found
    pod_use, proxy_use = costs.pod_utilization(), costs.proxy_utilization()
    is_pod_full, is_proxy_full = (use is not None and use > _SATURATED for use in (pod_use, proxy_use))
    if is_pod_full and not is_proxy_full:
        found.clear()
    if not is_proxy_full and (pod_use is None or pod_use > _CLEARLY_NOT or not knee.past_it):
        found += _pod_cpu(costs)
        if costs.crosses_proxy and knee.is_gradual:
            found.append(_pod_cpu_and_in_front(costs))
    if costs.crosses_proxy and not is_pod_full and (proxy_use is None or proxy_use > _CLEARLY_NOT):
        found.append(_proxy_cpu(costs))
    if not is_pod_full and not is_proxy_full:
        found += [*_workers(costs, knee), *_shared_host(costs), *_in_front(costs)]
    return found


def _servers(costs: Costs) -> Iterator[tuple[Kind | None, float, Part]]:
    """Each kind of server that the pods may run, with how likely it is."""
    function, key = costs.function, costs.key("server")
    stated = function.server.kind if function.server else None
    if stated and not costs.is_assumed("server.kind"):
        yield stated, 1.0, Part()
        return
    if stated:
        yield stated, _ASSUMED_KIND_IS_RIGHT, Part()
    usual: dict[Kind, float] = {"node": 0.35, "go": 0.25, "threads": 0.25, "gunicorn-threads": 0.15}
    if function.workers:  # a number of workers suggests a pool of them
        usual = {"gunicorn-threads": 0.45, "threads": 0.35, "go": 0.1, "node": 0.1}
    for kind, share in usual.items():
        if not stated or _KINDS[kind] != _KINDS[stated]:
            has_pool = kind in ("threads", "gunicorn-threads")
            threads = None if function.workers or not has_pool else _NEVER_LIMITING_THREADS
            part = Part({f"{key}.kind": kind} | ({f"{key}.threads": threads} if threads else {}))
            yield kind, share * (1 - _ASSUMED_KIND_IS_RIGHT if stated else 1), part


def _likeliest_server(costs: Costs) -> tuple[Kind | None, float, Part]:
    return max(_servers(costs), key=lambda each: each[1])


def _pod_cpu(costs: Costs) -> Iterator[Candidate]:
    for kind, share, server in _servers(costs):
        cpu, cost = costs.saturated_pod(server)
        for suffix, likelihood, wait in costs.waits_beside(cost):
            yield Candidate(
                f"pod-cpu/{kind}{suffix}",
                f"the pod's CPU, under {_KINDS[kind or 'threads']}",
                _POD_CPU,
                0.45 * share * likelihood,
                costs.common() + server + cpu + wait,
            )


def _proxy_cpu(costs: Costs) -> Candidate:
    cpu, cost = costs.saturated_proxy()
    part = costs.common() + cpu + costs.wait(beside=cost)
    return Candidate("proxy-cpu", "the proxy's CPU", ("proxy-cpu", "proxy-cpu-limit"), 0.15, part)


def _is_usual_size(workers: int) -> bool:
    return workers < 10 or workers % 4 == 0 or workers % 5 == 0


def _workers(costs: Costs, knee: Knee) -> Iterator[Candidate]:
    """By Little's law. A part of the light latency may pass outside the worker, so fewer are tried too."""
    function = costs.function
    is_blocking = (
        function.server and function.server.kind == "gunicorn-sync" and not costs.is_assumed("server.kind")
    )
    if is_blocking or (function.workers and not costs.is_assumed("workers")):
        return
    busy = costs.capacity_per_pod * knee.light_latency
    counts = {max(1, math.floor(0.95 * busy)), max(1, round(busy))}
    for workers in sorted(counts):
        held = Part({costs.key("workers"): workers}) + costs.wait(held_by=workers)
        yield Candidate(
            f"pod-workers/{workers}",
            f"a pool of {workers} in each pod, such as its workers or its database connections",
            ("pod-workers",),
            0.3 / len(counts) * (1 if _is_usual_size(workers) else _ODD_SIZE),
            costs.common() + held,
        )


def _shared_host(costs: Costs) -> Iterator[Candidate]:
    experiment = costs.experiment
    if experiment.hosts or not costs.crosses_proxy:
        return
    has_reading = costs.pod_utilization() is not None
    for kind, share, server in _servers(costs) if has_reading else [_likeliest_server(costs)]:
        host, cost = costs.saturated_host(server)
        for suffix, likelihood, wait in costs.waits_beside(cost):
            yield Candidate(
                f"host-cpu/{kind}{suffix}",
                "the cores of a machine that the proxy and the pods share",
                ("host-cpu",),
                0.1 * share * likelihood,
                costs.common() + server + host + wait,
            )


def _front(cost: float) -> Part:
    return Part(
        {"ingress.serviceTime": {"lognormal": {"mean": "1ms", "sigma": 0.5}}},
        (
            replace(_IN_FRONT, start=cost),
            Prior("ingress.serviceTime.lognormal.sigma", 0.5, 0.6, most=1.2, unit="number"),
        ),
    )


def _in_front(costs: Costs) -> Iterator[Candidate]:
    if not costs.crosses_proxy or costs.is_from_production:  # whose metrics do not see what is in front
        return
    cost = 1 / costs.capacity
    description = "something in front of the proxy, such as a port-forward or the load generator itself"
    part = costs.common() + _front(cost) + costs.wait(beside=cost)
    yield Candidate("ingress", description, ("ingress",), 0.1, part)


def _pod_cpu_and_in_front(costs: Costs) -> Candidate:
    """Two limits that lie close together share the queue, so the rate nears its plateau slowly."""
    kind, share, server = _likeliest_server(costs)
    cpu, cost = costs.saturated_pod(server)
    front = _SECOND_LIMIT / costs.capacity
    return Candidate(
        f"pod-cpu+ingress/{kind}",
        f"the pod's CPU, under {_KINDS[kind or 'threads']}, and close to it something in front of the proxy",
        (*_POD_CPU, "ingress"),
        0.3 * share,
        costs.common() + server + cpu + _front(front) + costs.wait(beside=cost + front),
    )


def unseen_limit(costs: Costs, tests: Sequence[LoadTest]) -> Part | None:
    """The tightest limit that tests short of the knee leave possible: just as many workers as they filled."""
    filled = max((test.most_in_flight / test.pods for test in tests if test.is_steady), default=0.0)
    workers = max(1, math.ceil(filled))
    if not filled or workers >= (costs.function.workers or math.inf):
        return None
    return Part({costs.key("workers"): workers})
