"""The one function that the layers above call."""

import gc
import mmap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sim.control.simulation import Process, Simulation
from sim.engine.clock import StandstillError
from sim.path.client import CrowdedError
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.limits import REQUESTS_IN_FLIGHT
from sim.schema.outcome import Outcome

_ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000
_SPARE_BYTES = 32 * 2**20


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
    experiment: Experiment, replication: int = 0, *, timeline: bool = False, processes: Sequence[Process] = ()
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
            return simulation.run()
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
