"""One run of one point."""

import gc
import mmap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from sim.control.cluster.fleet import Fleet
from sim.control.cluster.hpa import run_hpa
from sim.control.core.environment import Environment, Steps
from sim.control.core.world import World
from sim.control.drivers.calls import Calls
from sim.control.drivers.faults import run_event
from sim.control.drivers.loads import Buckets, RunningLoad
from sim.control.drivers.patience import Patience
from sim.control.metering.diagnosis import watch_each_second
from sim.control.metering.early_stop import StopRule, Watch
from sim.control.metering.flows import FlowRecorder
from sim.control.metering.meter import Meter
from sim.control.metering.sampler import Timeline, Usage, sample
from sim.control.metering.summary import Summary, Window
from sim.control.metering.windows import SlidingWindows
from sim.engine.clock import StandstillError
from sim.path.clients.client import CrowdedError
from sim.path.pods.pod import Pod
from sim.path.proxy.replica import Replica
from sim.platforms import plugin_for
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.limits import REQUESTS_IN_FLIGHT
from sim.schema.outcome import Outcome

_ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000
_SPARE_BYTES = 32 * 2**20

Process = Callable[["Simulation"], Steps]
"""A user's own autoscaler or fault: a SimPy generator function that takes the simulation."""


class Traffic(NamedTuple):
    sent: int
    in_flight: int


class Simulation:
    """A run in progress, as a user's SimPy process sees it."""

    def __init__(
        self,
        experiment: Experiment,
        replication: int = 0,
        *,
        timeline: bool = False,
        processes: Sequence[Process] = (),
    ) -> None:
        self.experiment = experiment
        self._world = world = World(experiment, replication)
        self.env: Environment = world.env
        if processes:
            world.allow_stalls()
        self._platform = plugin_for(experiment.platform).build(world)
        self._start_proxy()
        self._platform.ingress.start()
        self._platform.start()
        self._calls = Calls(self._platform)
        buckets: Buckets = {}
        patience = Patience(self._platform)
        self._loads = [RunningLoad(self._platform, load, buckets, patience) for load in experiment.loads]
        self._timeline = Timeline(self._platform) if timeline else None
        usage = Usage(self._platform)
        self._meter = Meter(self._platform, self._loads, self._calls, usage)
        self._flows = FlowRecorder(self.env, self._loads, self._meter)
        begin = min((load.begin for load in self._loads if load.settings.measured), default=0.0)
        self._windows = SlidingWindows(self.env, self._meter, experiment.thresholds, begin)
        self.env.process(sample(self._platform, usage, self._timeline))
        self.env.process(watch_each_second(world))
        for index in range(len(experiment.events)):
            self.env.process(run_event(self._platform, index))
        for process in processes:
            self.env.process(process(self))

    @property
    def proxy(self) -> Fleet[Replica]:
        """The replicas of the router or activator."""
        return self._platform.proxies.fleet

    def pods(self, function: str | None = None, copy: int = 0) -> Fleet[Pod]:
        """The pods of the named function, or of the first. On Knative, those of its newest revision."""
        return self._platform.latest(self._platform.functions.named(function)[copy]).fleet

    @property
    def in_flight(self) -> int:
        """Requests that clients are waiting for."""
        return self._world.traffic.in_flight.level

    def traffic(self, function: str | None = None) -> Traffic:
        """What clients have sent so far to the named function, its copies together, or to the first."""
        name = self._platform.functions.named(function)[0].settings.name
        senders = [self._calls.accounts, *(load.accounts for load in self._loads)]
        tallies = [accounts[name].tally for accounts in senders if name in accounts]
        for stretch in self._meter.stretches:
            tallies += [tally for (_, called), tally in stretch.tallies.items() if called == name]
        sent = sum(int(tally.sent) for tally in tallies)
        return Traffic(sent, sent - sum(int(tally.endings) for tally in tallies))

    def note(self, name: str, message: str) -> None:
        """Adds a finding to the result, with the present time."""
        self._world.note(name, message)

    def run(self, stop: StopRule | None = None) -> Outcome:
        """Runs until every load and phase has ended, and each request with them, or until `stop` applies."""
        env, phases = self.env, self._phase_windows()
        edges = sorted({edge for window in phases.values() for edge in window})
        parts = [load.run(self._meter.cut) for load in self._loads]
        ended = env.all_of([env.process(part) for part in (*parts, self._cut_at(edges))])
        watch = stop and Watch(env, self._loads, stop)
        env.run(ended | env.process(watch.until_breached()) if watch else ended)
        for load in self._loads:
            load.end = min(load.end, env.now)
        self._meter.cut(last=True)
        timeline = dict(self._timeline.columns) if self._timeline else {}
        summary = Summary(self._platform, self._loads, self._meter)
        outcome = summary.outcome(phases, self._flows, self._windows, timeline)
        return replace(outcome, stopped_early=not ended.triggered or bool(watch and watch.has_cut_the_load))

    def _start_proxy(self) -> None:
        settings = self.experiment.proxy
        self.proxy.populate(settings.replicas)
        if settings.hpa and settings.cpu.request:
            self.env.process(run_hpa(self.env, self.proxy, settings.hpa, settings.cpu.request))

    def _phase_windows(self) -> dict[str, Window]:
        windows, end = {}, 0.0
        for phase in self.experiment.phases:
            start = end if phase.start is None else phase.start
            end = start + phase.duration
            windows[phase.name] = start, end
        return windows

    def _cut_at(self, edges: Sequence[float]) -> Steps:
        for edge in edges:
            yield self.env.at(edge)
            self._meter.cut()


@contextmanager
def _rare_garbage_collection() -> Iterator[None]:
    """Requests are reused and never garbage, so scanning a long queue of them again and again is wasted."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS, *thresholds[1:])
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@_rare_garbage_collection()
def simulate(
    experiment: Experiment,
    replication: int = 0,
    *,
    timeline: bool = False,
    processes: Sequence[Process] = (),
    stop: StopRule | None = None,
) -> Outcome:
    """Runs the experiment once, as it stands: its sweep plays no part.

    The same experiment and replication give the same outcome, compiled or interpreted.
    """
    if not experiment.loads:
        raise InputError(
            "there is nothing to run; add one such as `load: {rate: 100, duration: 60s}`", key="load"
        )
    simulation = Simulation(experiment, replication, timeline=timeline, processes=processes)
    try:
        with mmap.mmap(-1, _SPARE_BYTES):  # given back if memory runs out, to leave room for saying so
            return simulation.run(stop)
    except StandstillError:
        raise InputError(
            f"simulated time cannot advance past {simulation.env.clock.now:g}s, because clients get their "
            "answers instantly and send again; give network.clientRtt or load.thinkTime a duration",
            key="load",
        ) from None
    except CrowdedError:
        raise InputError(
            f"over {REQUESTS_IN_FLIGHT:,} requests were in flight at {simulation.env.clock.now:.0f}s; "
            "lower the rate, shorten the load or set load.timeout",
            key="load",
        ) from None
