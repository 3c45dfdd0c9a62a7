"""What a set of load tests shows of the knee, before anything is simulated."""

from collections.abc import Sequence
from dataclasses import dataclass

from sim.fitting.observations.load_tests import LoadTest

_FIRST_SIGN = 1.15
_PAST_IT_CLOSED, _PAST_IT_OPEN = 1.5, 2.5
"""Latency over that of the lightest test. An open loop queues well before its knee."""
_WELL_PAST_IT = 1.5
"""Clients over the number at which the two asymptotes of a closed loop meet."""
_SHORT_OF_THE_PLATEAU = 0.92


@dataclass(frozen=True)
class Knee:
    light_latency: float
    """Of the quickest test, in seconds."""
    busiest: LoadTest
    """The test with the highest rate for each pod."""
    rate: float
    """That test's rate."""
    past_it: list[LoadTest]
    is_in_sight: bool
    """Whether latency rose with the load at all."""
    only_streams_slowed: bool
    """Whether the first byte came as soon in every test, so that nothing queued."""
    is_gradual: bool
    """Whether a closed loop fell short of that rate with more clients than one limit would need."""

    @property
    def rate_per_pod(self) -> float:
        return self.rate / self.busiest.pods


def knee_of(tests: Sequence[LoadTest]) -> Knee | None:
    """None unless a steady test gives both a rate and a latency."""
    known = [
        (test, test.rate, test.latency) for test in tests if test.is_steady and test.rate and test.latency
    ]
    if not known:
        return None
    lightest, _, light_latency = min(known, key=lambda entry: entry[2])
    busiest, rate, _ = max(known, key=lambda entry: entry[1] / entry[0].pods)
    rises = [
        (test, latency / light_latency) for test, rate, latency in known if rate > 0.7 * (lightest.rate or 0)
    ]
    past_it = [
        test
        for test, rise in rises
        if test.is_overloaded or rise > (_PAST_IT_CLOSED if test.clients else _PAST_IT_OPEN)
    ]
    is_in_sight = bool(past_it) or any(rise > _FIRST_SIGN for _, rise in rises)
    is_gradual = any(
        _WELL_PAST_IT * rate * light_latency < test.clients <= test.in_flight < busiest.in_flight
        and own_rate < _SHORT_OF_THE_PLATEAU * rate
        for test, own_rate, _ in known
        if test.pods == busiest.pods
    )
    first_bytes = [latency - test.streaming for test, _, latency in known if test.streaming]
    only_streams_slowed = len(first_bytes) == len(known) and max(first_bytes) < _FIRST_SIGN * min(first_bytes)
    return Knee(light_latency, busiest, rate, past_it, is_in_sight, only_streams_slowed, is_gradual)
