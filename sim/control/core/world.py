"""What every part of one run's control plane shares."""

import math
from dataclasses import replace

from sim.control.core.environment import Environment
from sim.control.core.nodes import Nodes
from sim.engine.bucket import TokenBucket
from sim.engine.streams import Streams
from sim.path.clients.tally import Traffic
from sim.path.core import stages
from sim.path.cpu.fifo import Cpu, CpuStages
from sim.path.cpu.host import Host
from sim.path.cpu.scheduled import ScheduledCpu
from sim.path.site import Site
from sim.schema import kubernetes
from sim.schema.experiment import Experiment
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
        self.nodes = Nodes(cluster.max_pods, self._note_full_cluster)
        self._creations = TokenBucket(cluster.create_qps, cluster.create_burst)
        self._hosts = {name: Host(host.cores) for name, host in experiment.hosts.items()}
        self._period_phases = self.streams.uniform("cfs-period")
        self._collections = self.streams.uniform("gc")
        stalled = {event.target for event in experiment.events if event.stall}
        self._stalled = {kind for target in stalled for kind in _STALLED_WITH.get(target, (target,))}
        self.site = self._build_site()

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

    def cpu(self, kind: str, settings: kubernetes.Cpu, host: str | None) -> Cpu:
        """A new container's CPU. Only one that needs it gets the slower, scheduled model."""
        is_plain = settings.usable_cores == settings.cores and settings.scheduling == "fifo"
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

    def _note_full_cluster(self) -> None:
        cap = self.experiment.cluster.max_pods
        self.note("cluster-pods", f"the cluster is full at {cap} pods, so new ones stay pending")
