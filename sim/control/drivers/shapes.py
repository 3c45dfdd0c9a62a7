"""A load's stages or trace, as timed changes of its rate or its clients. Times count from its start."""

from collections.abc import Iterator

from sim.schema.load import Load


def end_of(load: Load) -> float:
    """When the load is expected to stop sending, counted from the start of the run."""
    lengths = [load.length, load.requests / load.rate if load.rate and load.requests else None]
    known = [length for length in lengths[: 1 if load.stages else 2] if length is not None]
    return load.start + min(known, default=0.0)


def rate_changes(load: Load) -> Iterator[tuple[float, float, float]]:
    """Time, rate, and the rate's change in each second from then on."""
    if load.trace:
        yield from ((time, rate * load.trace.scale, 0.0) for time, rate in load.trace.points)
        yield load.trace.length, 0.0, 0.0
        return
    time, rate = 0.0, load.rate or 0.0
    for stage in load.stages:
        if stage.duration:
            yield time, rate, (stage.target - rate) / stage.duration
        time, rate = time + stage.duration, stage.target
    yield time, rate, 0.0


def client_changes(load: Load) -> Iterator[tuple[float, int]]:
    """Time and number of clients. As in k6, a ramp moves one whole client at a time."""
    time, clients = 0.0, 1 if load.clients is None else load.clients
    yield time, clients
    for stage in load.stages:
        target = int(stage.target)
        steps = abs(target - clients)
        if stage.duration:
            direction = 1 if target > clients else -1
            for step in range(1, steps + 1):
                yield time + stage.duration * step / steps, clients + direction * step
        else:
            yield time, target
        time, clients = time + stage.duration, target
