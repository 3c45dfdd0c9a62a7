"""Timing of two long runs that take turns, so that both see the same changes in the machine's speed."""

import os
import resource
import signal
from functools import partial
from multiprocessing import get_context

from timing import best_rates, requests_of

from sim.loader import from_mapping

TURN_SECONDS = 0.1


def measure(settings):
    """Microseconds of CPU for a request, set-up included, and the peak memory in MiB."""
    # The first run imports modules, which would pad both sizes alike and flatter their ratio.
    requests_of(from_mapping({"model": settings["model"], "load": {"rate": 10, "duration": "1s"}}))
    rate = best_rates({"run": partial(requests_of, from_mapping(settings))}, rounds=1)["run"]
    return 1e6 / rate, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def _send_measure(settings, pipe):
    pipe.send(measure(settings))


def _runs(settings, results):
    """Measures again and again, each time in a new process, and for one turn at each step."""
    context = get_context("spawn")
    while True:
        answers, pipe = context.Pipe(duplex=False)
        process = context.Process(target=_send_measure, args=(settings, pipe))
        process.start()
        pipe.close()
        try:
            while not answers.poll(TURN_SECONDS):
                os.kill(process.pid, signal.SIGSTOP)
                yield
                os.kill(process.pid, signal.SIGCONT)
            results.append(answers.recv())
        finally:
            process.kill()
            process.join()
        yield


def in_turns(set_ups, rounds):
    """For each set-up, the results of `measure` from at least this many runs."""
    results = [[] for _ in set_ups]
    runs = [_runs(settings, own) for settings, own in zip(set_ups, results, strict=True)]
    try:
        while min(map(len, results)) < rounds:
            for run in runs:
                next(run)
    finally:
        for run in runs:
            run.close()
    return results
