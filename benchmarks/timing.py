"""Timing in CPU seconds, taking the best of rounds in which the contenders alternate."""

import time

from sim.compiled import why_interpreted
from sim.simulation import simulate


def requests_of(experiment):
    """Runs it once; the number of requests."""
    return simulate(experiment).metrics["requests"]


def best_rates(contenders, rounds=3):
    """Requests per CPU second, for functions that each return how many they simulated."""
    if reason := why_interpreted():
        raise SystemExit(f"The engine is not compiled: {reason}.")
    rates = dict.fromkeys(contenders, 0.0)
    for _ in range(rounds):
        for name, run in contenders.items():
            started = time.thread_time()  # numpy's own threads spin for a while after it is imported
            requests = run()
            rates[name] = max(rates[name], requests / (time.thread_time() - started))
    return rates
