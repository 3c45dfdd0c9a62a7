"""What every part of one run's control plane shares."""

import math
from dataclasses import replace

from sim.control.core.environment import Environment
from sim.control.core.node_pools import NodePools
from sim.engine.bucket import TokenBucket
from sim.engine.streams import Streams
from sim.path.clients.tally import Traffic
from sim.path.core import stages
from sim.path.core.job import StageTimes
from sim.path.cpu.fifo import Cpu, CpuStages
from sim.path.cpu.host import Host
from sim.path.cpu.scheduled import ScheduledCpu
from sim.path.site import Site
from sim.schema import kubernetes
from sim.schema.experiment import Experiment
from sim.schema.load import Load
from sim.schema.outcome import Occurrence

_CPU_STAGES = {
    "client": CpuStages(stages.CLIENT_WORK, stages.CLIENT_CPU, stages.CLIENT_CPU, stages.CLIENT_CPU),
    "ingress": CpuStages(stages.CLIENT_WORK, stages.INGRESS, stages.INGRESS, stages.INGRESS),
    "gateway": CpuStages(stages.CLIENT_WORK, stages.INGRESS_CPU, stages.INGRESS_CPU, stages.PROXY_DOWN),
    "free": CpuStages(stages.ELSEWHERE, stages.ELSEWHERE, stages.ELSEWHERE, stages.ELSEWHERE),
    "proxy": CpuStages(stages.PROXY_WORK, stages.PROXY_CPU, stages.PROXY_CPU_LIMIT, stages.PROXY_DOWN),
    "sidecar": CpuStages(stages.SIDECAR_WORK, stages.SIDECAR_CPU, stages.SIDECAR_CPU_LIMIT, stages.POD_DOWN),
    "pods": CpuStages(stages.SERVICE, stages.POD_CPU, stages.POD_CPU_LIMIT, stages.POD_DOWN),
    "executor": CpuStages(stages.EXECUTOR, stages.EXECUTOR, stages.EXECUTOR, stages.EXECUTOR),
}
_STALLED_WITH = {"pods": ("pods", "sidecar"), "ingress": ("gateway",)}
"""The kinds of CPU that an event's target has, where their names differ."""


def is_used(cpu: kubernetes.Cpu) -> bool:
    return bool(cpu.idle or cpu.per_request.mean or cpu.per_kib)


class World:
    def __init__(self, experiment: Experiment, replication: int) -> None:
        self.experiment = experiment
        self.env = Environment()
        self.clock = self.env.clock
        self.streams = Streams(experiment.seed, replication)
        self.traffic = Traffic(self.clock)
        self.findings: dict[str, Occurrence] = {}
        cluster = experiment.cluster
        self.node_pools = NodePools(self.env, experiment, self.streams, self.note)
        self.nodes = self.node_pools.general
        self._creations = TokenBucket(cluster.create_qps, cluster.create_burst)
        self._hosts = {name: Host(host.cores - host.busy) for name, host in experiment.hosts.items()}
        self._period_phases = self.streams.uniform("cfs-period")
        self.uids = self.streams.uniform("pod-uid")
        self._collections = self.streams.uniform("gc")
        stalled = {event.target for event in experiment.events if event.stall}
        self._stalled = {kind for target in stalled for kind in _STALLED_WITH.get(target, (target,))}
        self.site = self._build_site()
        self.load_sites = [self.site]
        self.call_sites: dict[str, Site] = {}
        """Where the calls to each function are sent from."""
        self._stage_times = StageTimes()

    @property
    def sites(self) -> list[Site]:
        return [*self.load_sites, *self.call_sites.values()]

    def site_for_load(self, load: Load) -> Site:
        if load.service_time is None:
            return self.site
        service_time = self.streams.durations(f"load.{load.name}.serviceTime", load.service_time)
        self.load_sites.append(self.site.for_load(service_time))
        return self.load_sites[-1]

    def site_for_calls(self, callee: str) -> Site:
        return self.call_sites.setdefault(callee, self.site.for_calls())

    def stage_times(self) -> StageTimes:
        """Where requests have spent their time so far, within the calls that they caused as well."""
        if not self.call_sites:
            return self.site.stage_times
        self._stage_times.set_to_sum([site.stage_times for site in (self.site, *self.call_sites.values())])
        return self._stage_times

    def note(self, name: str, message: str, since: float | None = None) -> None:
        """Records a finding that holds now. Repeats of a name are counted, and keep the first message."""
        now = self.env.now
        first = now if since is None else since
        known = self.findings.get(name)
        self.findings[name] = (
            replace(known, last_s=now, count=known.count + 1)
            if known
            else Occurrence(name, message, first, now, 1)
        )

    def creation_delay(self, calls: int = 1) -> float:
        """How long the controller manager's rate limit holds up a pod that takes this many API calls."""
        return max(self._creations.reserve(self.env.now, math.inf) for _ in range(calls))

    def allow_stalls(self) -> None:
        """Makes every later CPU one that can stall, which is slower."""
        self._stalled = set(_CPU_STAGES)

    def cpu(self, kind: str, settings: kubernetes.Cpu, host: str | None, has_one_thread: bool = False) -> Cpu:
        """A new container's CPU. Only one that needs it gets the slower, scheduled model."""
        is_plain = settings.usable_cores == settings.cores and settings.scheduling == "fifo"
        # One thread shares its core with nothing, and cannot spend a quota of a whole core.
        is_plain |= has_one_thread and settings.usable_cores >= 1 and not settings.idle
        if is_plain and host is None and kind not in self._stalled:
            return Cpu(self.clock, settings, _CPU_STAGES[kind], self._collections)
        shared = None if host is None else self._hosts[host]
        phase = self._period_phases.next()
        return ScheduledCpu(self.clock, settings, _CPU_STAGES[kind], self._collections, phase, shared)

    def cpu_if_used(self, kind: str, settings: kubernetes.Cpu, host: str | None) -> Cpu | None:
        return self.cpu(kind, settings, host) if is_used(settings) else None

    def _build_site(self) -> Site:
        network = self.experiment.network
        return Site(
            self.clock,
            self.streams.durations("network.clientRtt", network.client_rtt),
            self.streams.durations("network.podRtt", network.pod_rtt),
        )
