"""Experiments that are textbook queues, and their closed forms."""

import math

from scipy.optimize import brentq

from sim.loader import from_mapping
from sim.runner import Runner

SERVICE = 0.02
FREE_PROXY = {"cpu": {"perRequest": "0s", "perDial": "0s"}, "transport": {"dialTime": "0s"}, "ports": None}


def mmc(servers=4, *, function=None, **sections):
    """One pod with `servers` workers of 50 requests a second each, behind a proxy that costs nothing."""
    return {
        "model": "go-proxy",
        "network": {"clientRtt": "0s", "podRtt": "0s"},
        "proxy": FREE_PROXY,
        "function": {"workers": servers, "serviceTime": {"exponential": "20ms"}, **(function or {})},
        "load": {"rate": 100, "duration": "20s", "warmup": "2s"},
        "replications": 3,
    } | sections


QUICK = mmc(
    function={"queue": 0},
    load={"rate": 180, "duration": "3s"},
    thresholds=["error_ratio < 20%", "requests > 0"],
    replications=2,
    plan={"vary": {"function.pods": [1, 2, 3]}},
)
"""With no queue to probe, and a bound on `requests` that keeps the runs at their length."""


def ask(search, sections, runner=None):
    return search(runner or Runner(1), from_mapping(sections))


class Counting(Runner):
    """Notes each run that it is asked for."""

    def __init__(self):
        super().__init__(1)
        self.runs = []

    def as_finished(self, runs, progress=None):
        self.runs += runs
        return super().as_finished(runs, progress)


def erlang_b(servers, offered):
    terms = [offered**n / math.factorial(n) for n in range(servers + 1)]
    return terms[-1] / sum(terms)


def mean_ms(servers, rate):
    offered = rate * SERVICE
    if offered >= servers:
        return math.inf
    blocked = erlang_b(servers, offered)
    waiting = blocked / (1 - offered / servers * (1 - blocked))
    return 1000 * SERVICE * (1 + waiting / (servers - offered))


def rate_at_which(figure, bound, servers):
    return brentq(lambda rate: figure(servers, rate) - bound, 1e-3, 0.9999 * servers / SERVICE)
