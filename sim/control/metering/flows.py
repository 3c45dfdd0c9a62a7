"""Running counts of each open-loop load's requests to each function, which show whether a queue grows."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from sim.control.core.environment import Environment, Steps
from sim.control.drivers.loads import RunningLoad
from sim.control.drivers.shapes import end_of
from sim.control.metering.meter import Meter
from sim.schema.outcome import Flow

_INTERVALS = 32


class FlowRecorder:
    """Reads the counts at even intervals, from the end of each load's warm-up to the end of the load."""

    def __init__(self, env: Environment, loads: Sequence[RunningLoad], meter: Meter) -> None:
        self.flows: list[Flow] = []
        self._constant: list[Flow] = []
        for load in loads:
            settings = load.settings
            if settings.measured and settings.kind in ("rate", "trace") and load.begin < end_of(settings):
                flows = [Flow(settings.name, name, [], [], [], [], []) for name in load.accounts]
                self.flows += flows
                self._constant += flows if settings.kind == "rate" and not settings.stages else []
                env.process(self._record(env, load, flows, meter))

    @staticmethod
    def _record(env: Environment, load: RunningLoad, flows: Sequence[Flow], meter: Meter) -> Steps:
        interval = (end_of(load.settings) - load.begin) / _INTERVALS
        for index in range(_INTERVALS + 1):
            yield env.at(load.begin + interval * index * (1 - 1e-9))  # the run may stop at the last instant
            for flow in flows:
                counts = meter.counts_so_far(load, flow.function)
                flow.times_s.append(env.now)
                flow.arrived.append(counts["sent"] + counts["dropped"])
                flow.succeeded.append(counts["good_endings"])
                flow.lost.append(counts["endings"] - counts["good_endings"] + counts["dropped"])
                flow.in_flight.append(counts["sent"] - counts["endings"])

    @property
    def is_steady(self) -> bool:
        """False if the requests in flight of some constant load rose all through the run."""
        return not any(_keeps_rising(flow) for flow in self._constant if len(flow.times_s) > _INTERVALS)


def _keeps_rising(flow: Flow) -> bool:
    """A stable queue wanders too, so the rise must be large beside both its level and the arrivals."""
    edges = range(1, _INTERVALS + 2, _INTERVALS // 4)
    quarters = [fmean(flow.in_flight[start:end]) for start, end in pairwise(edges)]
    rise, arrivals = quarters[3] - quarters[1], flow.arrived[-1] - flow.arrived[_INTERVALS // 2]
    return quarters == sorted(quarters) and rise > max(0.3 * quarters[1], 5.0, 0.002 * arrivals)
