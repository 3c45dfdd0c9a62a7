"""The costs that a structure fits, with priors that say what is physically likely."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sim.fitting.observations.knee import Knee
from sim.fitting.observations.load_tests import LoadTest, tested_functions
from sim.fitting.structures.responses import body_costs, stream_costs
from sim.fitting.structures.structure import VAGUE, Part, Prior
from sim.loader import apply, is_assumed, origin, setting
from sim.platforms import plugin_for
from sim.runner.stats.fitted import as_number
from sim.schema.distribution import Distribution
from sim.schema.experiment import Experiment

_PROXY_COST, _PROXY_SPREAD = 250e-6, 0.6
"""Recorded Go proxies took from 120 to 560 us of CPU for a request."""
_WAKE_SHARE = 0.08
"""Of a request's CPU time, in the recorded servers."""
_GC_SHARE = 0.08
_BELOW_THE_KNEE = 0.75
"""The utilization assumed of the busiest test, if none was past the knee."""


def _lognormal(key: str, mean: Prior, sigma: Prior) -> Part:
    priors = replace(mean, key=f"{key}.lognormal.mean"), replace(sigma, key=f"{key}.lognormal.sigma")
    return Part({key: {"lognormal": {"mean": "1ms", "sigma": sigma.median}}}, priors)


def _with_shape(key: str, stated: Distribution, mean: Prior, sigma: Prior) -> Part:
    """A stated shape is scaled. A bare duration says nothing of the shape, so it becomes a lognormal."""
    if stated.lognormal or stated.constant is not None:
        return _lognormal(key, mean, sigma)
    return Part({}, (replace(mean, key=key),))


class Costs:
    """The parts from which the structures of one tested function are built."""

    def __init__(self, experiment: Experiment, tests: Sequence[LoadTest], knee: Knee) -> None:
        self.experiment = experiment
        self._tests = tests
        self._knee = knee
        self._busiest = knee.busiest.experiment
        [name] = {function.name for function in tested_functions(self._busiest)}
        self.function = next(function for function in experiment.functions if function.name == name)
        self.crosses_proxy = experiment.tested.through_proxy
        self.is_from_production = all(test.measurement.is_from_production for test in tests)
        self.capacity = knee.rate if knee.past_it else knee.rate / _BELOW_THE_KNEE
        """A first guess, in requests a second."""
        self.capacity_per_pod = self.capacity / knee.busiest.pods

    def key(self, key: str) -> str:
        return self.experiment.key_of(self.function, key)

    def is_assumed(self, key: str) -> bool:
        return is_assumed(self.experiment, self.key(key))

    # What CPU readings show

    def _readings(self, metric: str) -> list[tuple[LoadTest, float]]:
        return [
            (test, cores)
            for test in self._tests
            if test.rate and (cores := test.measurement.values.get(metric))
        ]

    def _read_cost(self, metric: str) -> float | None:
        """CPU time for each request in the busiest test that has a reading."""
        readings = self._readings(metric)
        test, cores = max(readings, key=lambda reading: reading[0].rate or 0.0, default=(None, 0.0))
        return cores / test.rate if test and test.rate else None

    def _pod_cores_used(self) -> float | None:
        return max((cores / test.pods for test, cores in self._readings("pod_cpu_cores")), default=None)

    def _proxy_cores_used(self) -> float | None:
        readings = self._readings("proxy_cpu_cores")
        return max((cores / test.experiment.proxy.replicas for test, cores in readings), default=None)

    def _are_cores_known(self, section: str) -> bool:
        keys = (f"{section}.cores", f"{section}.limit")
        return any((found := origin(self.experiment, key)).source and found.value for key in keys)

    def _cores(self, section: str, usable: float, used: float | None) -> float:
        """The cores of a saturated container. Unless the file gives them, the fewest that a reading
        allows."""
        return usable if self._are_cores_known(section) else max(1, math.ceil((used or 0.0) - 0.1))

    def _pod_cores(self) -> float:
        cores = self._cores(self.key("cpu"), self.function.cpu.usable_cores, self._pod_cores_used())
        server = self.function.server
        if server and server.is_one_core_a_process and not self.is_assumed("server.kind"):
            is_known = self._are_cores_known(self.key("cpu")) or self._pod_cores_used()
            return (
                min(cores, server.processes) if is_known else min(server.processes, self.function.cpu.cores)
            )
        return cores

    def _proxy_cores(self) -> float:
        return self._cores("proxy.cpu", self._busiest.proxy.cpu.usable_cores, self._proxy_cores_used())

    def pod_utilization(self) -> float | None:
        used = self._pod_cores_used()
        return None if used is None else used / self._pod_cores()

    def known_pod_utilization(self) -> float:
        """0 unless there is a reading, and the file says how many cores a pod can use."""
        server = self.function.server
        is_known = self._are_cores_known(self.key("cpu")) or (server and server.is_one_core_a_process)
        return (self.pod_utilization() or 0.0) if is_known else 0.0

    def proxy_utilization(self) -> float | None:
        used = self._proxy_cores_used()
        return None if used is None else used / self._proxy_cores()

    # Parts

    def common(self) -> Part:
        """The costs that readings show, and any stated ones that could not carry the measured rate."""
        part, proxy, rate = Part(), self._busiest.proxy, self._knee.rate
        most = proxy.replicas * proxy.cpu.usable_cores / rate
        if self.crosses_proxy and (cost := self._read_cost("proxy_cpu_cores")):
            part += self._proxy_cpu(cost, most)
        elif self.crosses_proxy and proxy.cpu.per_request.mean > _BELOW_THE_KNEE * most:
            part += self._proxy_cpu(most / 2, most)
        most = self.function.cpu.usable_cores / self._knee.rate_per_pod
        if cost := self._read_cost("pod_cpu_cores"):
            part += self._pod_cpu(max(cost - self.function.sidecar.cpu.per_request.mean, cost / 10))
        elif self.function.cpu.per_request.mean > min(_BELOW_THE_KNEE * most, self._knee.light_latency / 2):
            part += self._pod_cpu(min(most, self._knee.light_latency) / 4)
        part += stream_costs(self._tests, self.key("stream"), self.function.stream)
        part += body_costs(self._tests, self.key("cpu"), self.crosses_proxy)
        return part + self._memory() + self._dials() + self._cold_starts()

    def _memory(self) -> Part:
        readings = {test.measurement.values.get("proxy_memory_mib") for test in self._tests} - {None}
        least = min(filter(None, readings), default=0.0) * 2**20
        base = Prior("proxy.memory.base", least, 0.5, unit="memory")
        each = Prior("proxy.memory.perRequest", 80_000, 1.0, unit="memory")
        return Part({}, (base, each)[: len(readings) if least else 0])

    def _cold_starts(self) -> Part:
        """A burst shows how long pods take to come."""
        if not any(load.burst for test in self._tests for load in test.experiment.loads):
            return Part()
        own = plugin_for(self.experiment.platform).cold_start_key
        keys = [self.key(key) for key in (own, "startTime") if key]
        stated = {key: as_number(setting(self.experiment, key), "duration") for key in keys}
        return Part({}, tuple(Prior(key, seconds, 1.0) for key, seconds in stated.items() if seconds))

    def _dials(self) -> Part:
        transports = {test.experiment.proxy.transport.disable_keep_alives for test in self._tests}
        return Part({}, (Prior("proxy.cpu.perDial", 150e-6, 0.8),) if len(transports) > 1 else ())

    def _proxy_cpu(self, start: float, most: float) -> Part:
        priors = [Prior("proxy.cpu.perRequest", _PROXY_COST, _PROXY_SPREAD, start, 1.3 * most, is_speed=True)]
        if len(self._readings("proxy_cpu_cores")) > 1:
            priors.append(Prior("proxy.cpu.perWake", _WAKE_SHARE * start, 1.0))
        return Part({}, tuple(priors))

    def _pod_cpu(self, cost: float) -> Part:
        key = self.key("cpu")
        mean, sigma = Prior("", cost, VAGUE, is_speed=True), Prior("", 0.4, 0.7, most=2.0, unit="number")
        overheads = Part(
            {f"{key}.gc.share": _GC_SHARE, f"{key}.gc.cycle": "10ms"},
            (Prior(f"{key}.perWake", _WAKE_SHARE * cost, 0.8), Prior(f"{key}.gc.cycle", 0.01, 0.7)),
        )
        return _with_shape(f"{key}.perRequest", self.function.cpu.per_request, mean, sigma) + overheads

    def saturated_pod(self, server: Part) -> tuple[Part, float]:
        """The pod's CPU as the limit, and the cost of a request that makes it so."""
        cores, key = self._pod_cores(), self.key("cpu")
        part = Part({} if self._are_cores_known(key) else {f"{key}.cores": round(cores)})
        function = next(
            f for f in apply(self.experiment, server.settings).functions if f.name == self.function.name
        )
        if function.server and function.server.is_one_core_a_process:
            processes = function.server.processes
            if server.settings and (self._pod_cores_used() or 0) > 1.1:
                processes = math.ceil(cores)
                part += Part({self.key("server.processes"): processes})
            cores = min(cores, processes)
        cost = cores / self.capacity_per_pod
        return part + self._pod_cpu(cost), cost

    def saturated_proxy(self) -> tuple[Part, float]:
        cores = self._proxy_cores()
        cost = self._busiest.proxy.replicas * cores / self.capacity
        threads = Part({} if self._are_cores_known("proxy.cpu") else {"proxy.cpu.cores": round(cores)})
        return threads + self._proxy_cpu(cost, self._busiest.proxy.replicas * cores / self._knee.rate), cost

    def saturated_host(self, server: Part) -> tuple[Part, float]:
        """With readings, the fewest cores that hold them; without, one core, of which others take a part."""
        proxy_cost = self._read_cost("proxy_cpu_cores") or self._busiest.proxy.cpu.per_request.mean
        pod_cost = self._read_cost("pod_cpu_cores")
        cores = max(1, math.ceil((proxy_cost + (pod_cost or proxy_cost)) * self.capacity - 0.1))
        cost = pod_cost or max(0.9 * cores / self.capacity - proxy_cost, proxy_cost / 2)
        busy = max(0.03, cores - (proxy_cost + cost) * self.capacity)
        shared = Part(
            {"hosts.shared.cores": cores, "proxy.host": "shared", self.key("host"): "shared"},
            (Prior("hosts.shared.busy", 0.1 * cores, 0.6, busy, 0.6 * cores, unit="cpu"),),
        )
        return shared + self._pod_cpu(cost), cost + proxy_cost

    def wait(self, beside: float = 0.0, held_by: int | None = None) -> Part:
        """The service time: the light latency less this CPU time, or what saturates so many workers."""
        latency = self._knee.light_latency
        cpu = beside or self._read_cost("pod_cpu_cores") or 0.0
        elsewhere = self._after_service_time()
        least = max(latency - elsewhere, latency / 100) / 10
        mean = max((held_by / self.capacity_per_pod if held_by else latency) - cpu - elsewhere, least)
        is_speed = bool(held_by or self.function.workers)
        return _with_shape(
            self.key("serviceTime"),
            self.function.service_time,
            Prior("", mean, VAGUE, is_speed=is_speed),
            Prior("", 0.3, 1.0, most=2.5, unit="number"),
        )

    def _after_service_time(self) -> float:
        """The part of the light latency that passes in the stream, and in the functions that it calls."""
        streaming = min(filter(None, (test.streaming for test in self._tests)), default=None)
        called = {call.function for call in self.function.calls}
        in_calls = sum(
            f.service_time.mean + f.stream_seconds for f in self.experiment.functions if f.name in called
        )
        return (streaming or self.function.stream_seconds) + in_calls

    def waits_beside(self, cost: float) -> Iterator[tuple[str, float, Part]]:
        """A request that computes for `cost` may also wait, or not at all: a suffix, a likelihood and the
        part."""
        could_be_cpu_alone = self._knee.light_latency < 2 * cost * (1 + self._lightest_in_flight())
        yield "", 0.5 if could_be_cpu_alone else 1.0, self.wait(beside=cost)
        if could_be_cpu_alone:
            trip = Prior("network.clientRtt", 200e-6, 1.2)
            yield "/no-wait", 0.5, Part({self.key("serviceTime"): "0s"}, (trip,))

    def _lightest_in_flight(self) -> float:
        return min(test.in_flight / test.pods for test in self._tests if test.is_steady and test.in_flight)
