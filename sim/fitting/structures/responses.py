"""The costs that show only if tests time the first byte, or differ in the size of their bodies."""

from collections.abc import Sequence

from sim.fitting.observations.load_tests import LoadTest
from sim.fitting.structures.structure import VAGUE, Part, Prior
from sim.schema.function import StreamedResponse

_CHUNKS = 100
"""No report counts chunks. Any number gives the same latencies, since the time of each is fitted."""
_TAILS = ("p90_ms", "p95_ms", "p99_ms")
_PROXY_KIB_S = 1e-6
"""A proxy only copies a body, at about a gigabyte a second."""


def stream_costs(tests: Sequence[LoadTest], key: str, stated: StreamedResponse | None) -> Part:
    """Chunks take what follows the first byte, and as much longer as a pod's streams grow."""
    seen = [
        (test.in_flight / test.pods, time) for test in tests if test.is_steady and (time := test.streaming)
    ]
    if not seen:
        return Part()
    (fewest, quickest), (most, slowest) = min(seen), max(seen)
    chunks = stated.chunks if stated else _CHUNKS
    priors, each = [], 0.0
    if most > 1.5 * fewest:
        each = max(slowest - quickest, 0.02 * quickest) / (most - fewest)
        priors.append(Prior(f"{key}.perActive", each / chunks, VAGUE, is_speed=True))
    alone = max(quickest - each * fewest, quickest / 4)
    priors.append(Prior(f"{key}.perChunk", alone / chunks, VAGUE, is_speed=True))
    if any(name in test.measurement.values for test in tests for name in _TAILS):
        priors.append(Prior(f"{key}.sigma", 0.3, 1.3, most=2.5, unit="number"))
    return Part({f"{key}.chunks": chunks, f"{key}.perChunk": "10ms"}, tuple(priors))


def body_costs(tests: Sequence[LoadTest], pod_key: str, crosses_proxy: bool) -> Part:
    """CPU for each KiB, started from how much longer the largest body took than the smallest."""
    seen = [(test.body_kib, test.latency) for test in tests if test.is_steady and test.latency]
    smallest, quickest = min(seen)
    largest, slowest = min(seen, key=lambda entry: (-entry[0], entry[1]))
    if largest < max(2 * smallest, smallest + 1):
        return Part()
    each = max(slowest - quickest, 0.01 * quickest) / (largest - smallest)
    pod = Prior(f"{pod_key}.perKiB", each / 2, VAGUE, is_speed=True)
    proxy = Prior("proxy.cpu.perKiB", min(_PROXY_KIB_S, each / 2), VAGUE, is_speed=True)
    return Part({}, (pod, proxy) if crosses_proxy else (pod,))
