"""Thresholds on something that the experiment does not simulate. They would pass whatever happened."""

from collections.abc import Iterator
from contextlib import suppress

from sim.loader.merge.overrides import apply
from sim.loader.merge.provenance import provenance_of
from sim.schema import limits
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.metrics import PLATFORM_METRICS
from sim.schema.thresholds import Threshold
from sim.schema.units import parse_duration

_OF_PROXY_MEMORY = ("proxy_memory_mib", "proxy_memory_mean_mib")
_OF_POD_MEMORY = ("pod_memory_mib", "pod_memory_mean_mib", "sidecar_memory_mib", "sidecar_memory_mean_mib")


def why_not_simulated(experiment: Experiment, threshold: Threshold) -> str | None:
    """Why the threshold's metric says nothing about this experiment, and what to set; None if it does."""
    return dict(_not_simulated(experiment, threshold)).get(threshold.bare_metric)


def _not_simulated(experiment: Experiment, threshold: Threshold) -> Iterator[tuple[str, str]]:
    proxy = experiment.proxy
    for platform, metrics in PLATFORM_METRICS.items():
        if platform != experiment.platform:
            yield from dict.fromkeys(metrics, f"only {platform} has it; remove the threshold").items()
    memories = [each for one in experiment.functions for each in (one.memory, one.sidecar.memory)]
    pods_can_be_killed = any(each.limit and each.per_request for each in memories)
    if not pods_can_be_killed:
        yield "pod_oom_kills", "no pod's memory can reach a limit; set function.memory.limit and perRequest"
    if not any(each.is_used for each in memories):
        reason = "the model gives the pods no memory; set function.memory.base and perRequest"
        yield from dict.fromkeys(_OF_POD_MEMORY, reason).items()
    if proxy.memory.limit is None and not pods_can_be_killed:
        yield "oom_kills", "the proxy has no memory limit; set proxy.memory.limit"
    if not proxy.memory.per_connection and "per_request" not in proxy.memory.model_fields_set:
        reason = "the model gives no memory to the requests that the proxy holds; set proxy.memory.perRequest"
        yield from dict.fromkeys(_OF_PROXY_MEMORY, reason).items()
        yield from () if pods_can_be_killed else [("oom_kills", reason)]
    if proxy.cpu.limit is None:
        yield "proxy_throttled_ratio", "the proxy has no CPU limit; set proxy.cpu.limit"
    if not (
        proxy.cpu.per_request.mean or proxy.cpu.per_dial.mean or proxy.cpu.per_accept.mean or proxy.cpu.idle
    ):
        reason = "the proxy's work costs no CPU; set proxy.cpu.perRequest"
        yield from dict.fromkeys(("proxy_cpu_cores", "proxy_cpu_peak_cores"), reason).items()
    cpus = [cpu for function in experiment.functions for cpu in (function.cpu, function.sidecar.cpu)]
    if not any(cpu.per_request.mean or cpu.idle for cpu in cpus):
        yield "pod_cpu_cores", "no function's work costs CPU; set function.cpu.perRequest"
    if not experiment.gateway:
        reason = "requests pass no gateway; set ingress.kind"
        yield from dict.fromkeys(("ingress_cpu_cores", "ingress_replicas_mean"), reason).items()
    named = [load for load in experiment.loads if threshold.scope == "load" and load.name == threshold.owner]
    if loads := named or experiment.loads:
        if not any(load.max_clients for load in loads):
            reason = "a load drops arrivals only at its maxClients; set load.maxClients"
            yield from dict.fromkeys(("dropped", "dropped_ratio"), reason).items()
        if all(load.retries.attempts == 1 for load in loads):
            yield "retries", "no client retries; set load.retries.attempts"


class PointlessThresholds:
    """Finds a threshold that is pointless at every point of the sweep, and whatever a plan tries."""

    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        self._reasons = {
            index: reason
            for index, text in enumerate(experiment.thresholds)
            if (reason := why_not_simulated(experiment, Threshold.parse(text)))
        }

    def see(self, variant: Experiment) -> None:
        for index in list(self._reasons):
            if not why_not_simulated(variant, Threshold.parse(self._experiment.thresholds[index])):
                del self._reasons[index]

    def refuse(self) -> None:
        """Raises InputError at the first one."""
        experiment, provenance = self._experiment, provenance_of(self._experiment)
        for stress in experiment.plan.stresses if experiment.plan and self._reasons else ():
            with suppress(InputError):  # `sim plan` reports a mistake in a stress
                self.see(apply(experiment, stress.set))
        for index, reason in self._reasons.items():
            metric = Threshold.parse(experiment.thresholds[index]).bare_metric
            raise provenance.error(("thresholds", index), f"{metric} cannot be judged here, because {reason}")
        for index, threshold in enumerate(map(Threshold.parse, experiment.thresholds)):
            length = max((load.length or 0.0 for load in experiment.loads if not load.trace), default=0.0)
            if threshold.scope == "window" and length > limits.WINDOWS * parse_duration(threshold.owner):
                problem = (
                    f"the load is over {limits.WINDOWS:,} times as long as this window; write a longer one"
                )
                raise provenance.error(("thresholds", index), problem)
