"""What to say when structures tie, and the cheapest test or reading that tells them apart."""

import math
from collections.abc import Sequence

from sim.fitting.observations.knee import Knee
from sim.fitting.observations.load_tests import LoadTest, tested_functions
from sim.fitting.solver.solution import NextTest
from sim.fitting.structures.selection import Fitted

_READINGS = {"pod-cpu": "pod_cpu_cores", "host-cpu": "pod_cpu_cores", "proxy-cpu": "proxy_cpu_cores"}
_FAR_PAST = 4


def tie_in_words(kept: Sequence[Fitted]) -> str:
    descriptions = list(dict.fromkeys(each.candidate.description for each in kept))
    if len(descriptions) == 1:
        return "the data cannot tell how much of a request's time is CPU; the model keeps both explanations"
    return (
        f"the data cannot tell whether the limit is {', or '.join(descriptions)}; "
        "the model keeps each, and capacity and plan hold under all of them"
    )


def _hey(clients: int) -> str:
    return f"hey -z 30s -c {clients} URL"


def _clients(test: LoadTest) -> int:
    return max(1, math.ceil(test.most_in_flight))


def _label(test: LoadTest) -> str:
    return test.measurement.name or f"the test with {_clients(test)} in flight"


def settling_test(kept: Sequence[Fitted], tests: Sequence[LoadTest]) -> NextTest:
    """A fact that the user knows is cheapest, then a CPU reading, then another test."""
    heaviest = max((test for test in tests if test.is_steady), key=lambda test: test.in_flight)
    like, clients = _label(heaviest), _clients(heaviest)
    experiment = heaviest.experiment
    function = tested_functions(experiment)[0]
    places = {each.bottleneck.removesuffix("-limit") for each in kept}
    unread = sorted(
        {_READINGS[place] for place in places & _READINGS.keys()} - heaviest.measurement.values.keys()
    )
    if len({each.scenario for each in kept}) > 1:
        description = "count the pods that served your tests, and write that under tested.pods"
        return NextTest(description, like, {}, ["pods_final"], "tested.pods", command="kubectl get pods")
    if len(places) > 1 and unread:
        description = f"repeat {like}, read the CPU meanwhile, and add {' and '.join(unread)} to its values"
        command = f"{_hey(clients)} & sleep 25; kubectl top pods --all-namespaces"
        return NextTest(
            description, like, {}, unread, experiment.key_of(function, "cpu.perRequest"), command=command
        )
    if len(places) > 1:
        pods = 2 * heaviest.pods
        description = (
            f"repeat {like} on {pods} pods with twice the clients, and add `set: {{tested.pods: {pods}}}`"
        )
        changes = {"tested.pods": pods, "load.clients": 2 * clients}
        return NextTest(description, like, {**changes}, ["goodput"], "tested.pods", command=_hey(2 * clients))
    key = experiment.key_of(function, "server")
    description = f"state {key}, or add a test with {_FAR_PAST * clients} clients"
    return NextTest(
        description,
        like,
        {"load.clients": _FAR_PAST * clients},
        ["p99_ms", "p50_ms"],
        key,
        command=_hey(_FAR_PAST * clients),
    )


def limit_finding_test(knee: Knee, key: str) -> NextTest:
    clients = _FAR_PAST * _clients(knee.busiest)
    pods = knee.busiest.pods
    description = (
        f"send {clients} clients to {pods} pod{'s' * (pods > 1)}, "
        "and double the clients until the rate stops rising"
    )
    return NextTest(
        description,
        _label(knee.busiest),
        {"load.clients": clients},
        ["goodput", "p50_ms"],
        key,
        command=_hey(clients),
    )
