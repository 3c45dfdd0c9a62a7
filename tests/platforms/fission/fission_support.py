"""Set-ups on the bundled Fission models, with every cost pinned so that a calibration cannot move them."""

from sim.loader import from_mapping
from sim.simulation import Simulation, simulate

PINNED = {
    "network.clientRtt": "0s",
    "network.podRtt": "0s",
    "proxy.replicas": 1,
    "proxy.cpu": {
        "cores": 4,
        "perRequest": "0s",
        "perDial": "0s",
        "perAccept": "0s",
        "perWake": "0s",
        "gc": None,
    },
    "fission.executor.cpu": {"perRequest": "0s"},
    "fission.router.rpc": {"time": "1ms", "cpu": "0s"},
    "fission.router.endpointSliceCache.publicationLag": "50ms",
    "fission.executor.cacheTime": "0s",
    "function.startTime": "3s",
    "function.overhead": "0s",
    "function.serviceTime": "10ms",
    "function.fission.specializationTime": "100ms",
}


def set_up(release, load, settings=None, **function):
    """`settings` has dotted keys; keyword arguments are the function's Fission settings."""
    document = {"model": f"fission-{release}", "load": load}
    own = {f"function.fission.{key}": value for key, value in function.items()}
    for key, value in (PINNED | (settings or {}) | own).items():
        *path, last = key.split(".")
        section = document
        for step in path:
            section = section.setdefault(step, {})
        section[last] = dict(value) if isinstance(value, dict) else value
    return from_mapping(document)


def run(release, load, settings=None, **function):
    return simulate(set_up(release, load, settings, **function), timeline=True)


def bursts(*pairs, **common):
    """Loads named by their position, from pairs of start and size."""
    return [
        {"name": f"b{index}", "start": start, "burst": size, **common}
        for index, (start, size) in enumerate(pairs)
    ]


def errors(outcome):
    return {name: error.count for name, error in outcome.errors.items()}


def worst_limit(outcome):
    return next(iter(outcome.pressure))


def at_second(outcome, column, second):
    return outcome.timeline[column][second - 1]


def watch(subject, read, every):
    """The outcome, and what `read(simulation)` gave at each interval."""
    simulation, readings = Simulation(subject), []

    def sample():
        while True:
            yield simulation.env.timeout(every)
            readings.append(read(simulation))

    simulation.env.process(sample())
    return simulation.run(), readings
