"""What constant loads ask of each function if no request waits, by Little's law."""

from collections import Counter
from collections.abc import Mapping

from sim.platforms.scaling import Demand
from sim.schema.calls import callees_first
from sim.schema.experiment import Experiment
from sim.schema.function import Function
from sim.schema.load import Load


def after_rollouts(experiment: Experiment) -> Experiment:
    """The experiment with each function as its last revision has it, and nothing left to deploy."""
    if not any(event.deploy for event in experiment.events):
        return experiment
    functions = tuple(revisions[-1].settings for revisions in experiment.revisions().values())
    events = tuple(event for event in experiment.events if not event.is_rollout)
    return experiment.model_copy(update={"functions": functions, "events": events})


def has_calls(experiment: Experiment) -> bool:
    return any(experiment.callees().values())


class Work:
    """The mean times of requests that never wait."""

    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        self._functions = {function.name: function for function in experiment.functions}
        self._order = callees_first(
            {each.name: [call.function for call in each.calls] for each in experiment.functions}
        )
        self._in_calls: dict[str, float] = {}
        for name in self._order:
            callees = (self._functions[call.function] for call in self._functions[name].calls)
            self._in_calls[name] = sum(self._round_trip_s(callee, None) for callee in callees)

    def request_s(self, load: Load, function: str) -> float:
        """From sending one of a load's requests to its last byte."""
        return load.calls * self._round_trip_s(self._functions[function], load)

    def demands(self, rates: Mapping[str, float]) -> dict[str, Demand]:
        """On one copy of each function, given each load's rate. Copies are taken to share a load evenly."""
        calls, held = Counter[str](), Counter[str]()

        def send(function: Function, rate: float, load: Load | None) -> None:
            calls.update({function.name: rate})
            held.update({function.name: rate * self._held_s(function, load)})

        for load in (each for each in self._experiment.loads if rates.get(each.name)):
            called = self._experiment.called_by(load)
            for function in called:
                share = function.count / sum(each.count for each in called)
                send(function, rates[load.name] * load.calls * share, load)
        for name in reversed(self._order):
            for call in self._functions[name].calls:
                send(self._functions[call.function], calls[name], None)
        return {
            name: Demand.on(function, calls[name] / function.count, held[name] / function.count)
            for name, function in self._functions.items()
        }

    def _held_s(self, function: Function, load: Load | None) -> float:
        """In the function's pod, as the only request there."""
        service = function.service_time if load is None or load.service_time is None else load.service_time
        own = service.mean + function.overhead.mean + function.cpu.per_request.mean + function.stream_seconds
        return own + (function.batch.per_request if function.batch else 0.0) + self._in_calls[function.name]

    def _round_trip_s(self, function: Function, load: Load | None) -> float:
        network, proxy = self._experiment.network, self._experiment.proxy
        hops = proxy.cpu.per_request.mean + function.sidecar.cpu.per_request.mean
        return network.client_rtt.mean + network.pod_rtt.mean + hops + self._held_s(function, load)


def demands(experiment: Experiment, rates: Mapping[str, float]) -> dict[str, Demand]:
    return Work(experiment).demands(rates)


def longest_work_s(experiment: Experiment) -> float:
    """The mean time of the slowest kind of request, if it waits for nothing but its batches to fill."""
    times = []
    for stage in (experiment, after_rollouts(experiment)):
        work, batches = Work(stage), [each.batch for each in stage.functions if each.batch]
        filling = max((each.max_latency + each.requests * each.per_request for each in batches), default=0.0)
        times += [
            work.request_s(load, function.name) + filling
            for load in stage.loads
            for function in stage.called_by(load)
        ]
    return max(times)
