"""Findings about a run that no single mechanism reports."""

from sim.control.core.environment import Steps
from sim.control.core.world import World
from sim.control.metering.pressure import stage_seconds
from sim.control.platform import Platform
from sim.path.core.stages import ELSEWHERE, NAMES, POD_BACKLOG
from sim.schema.metrics import BOTTLENECKS
from sim.schema.proxy import Ports

_FEWEST_REQUESTS = 20


def watch_each_second(world: World) -> Steps:
    """Record the seconds in which one wait dominates, or retries make up much of the load."""
    traffic = world.traffic
    while True:
        sent, retries = traffic.in_flight.arrivals, traffic.retries
        yield world.env.timeout(1.0)
        wait = world.stage_times().dominant_wait()
        if wait != ELSEWHERE:
            name = NAMES[wait]
            world.note(f"waiting-{name}", f"requests mostly waited at {name}: {BOTTLENECKS[name]}")
        if 2 * (traffic.retries - retries) > max(_FEWEST_REQUESTS, traffic.in_flight.arrivals - sent):
            world.note("retry-storm", "retries added over half to the load; retry less, or bound the queue")


def note_patterns(platform: Platform) -> None:
    """Findings that only the whole run shows."""
    _note_pinned_connections(platform)
    _note_port_risk(platform)
    _note_dial_cpu(platform)
    _note_accept_queue(platform.world)
    _note_waits_in_calls(platform.world)


def _note_pinned_connections(platform: Platform) -> None:
    for function in platform.functions.all:
        backend = function.backend
        pods = backend.endpoints if backend.dialled_as_service else []
        missed = [int(backend.arrivals - pod.backend_arrivals_before) / len(pods) for pod in pods]
        starved = sum(
            fair >= _FEWEST_REQUESTS and int(pod.arrivals) < 0.1 * fair
            for pod, fair in zip(pods, missed, strict=True)
        )
        if starved:
            platform.world.note(
                "pinned-connections",
                f"{starved} of {len(pods)} pods got next to no traffic, because connections kept alive to "
                "the Service stay with the pod that they first reached; pick a pod for each request",
                since=max(member.ready_at for member in function.fleet.ready)
                if function.fleet.ready
                else None,
            )


def _note_port_risk(platform: Platform) -> None:
    world, linux = platform.world, Ports()
    if world.experiment.proxy.ports is not None or world.env.now < 1:
        return
    closes = max((int(r.transport.most_closes) for r in platform.proxies.census.live), default=0)
    if closes / world.env.now > linux.count / linux.time_wait:
        world.note(
            "port-risk",
            f"a replica closed {closes / world.env.now:,.0f} connections a second to one host, more than "
            "Linux's ephemeral ports sustain; this model has them switched off, so set `proxy.ports: {}` "
            "to see the effect",
            since=0.0,
        )


def _note_dial_cpu(platform: Platform) -> None:
    cpu, replicas = platform.world.experiment.proxy.cpu, platform.proxies.census
    used = replicas.total("proxy_cpu")
    on_dials = replicas.total("dials") * cpu.per_dial.mean
    if used > 0.7 * replicas.size.area() * cpu.usable_cores and on_dials > 0.25 * used:
        message = f"dials took {min(1, on_dials / used):.0%} of a busy proxy's CPU; reuse more connections"
        platform.world.note("dial-cpu", message, since=0.0)


def _note_accept_queue(world: World) -> None:
    seconds = list(world.stage_times().seconds)
    if (share := seconds[POD_BACKLOG] / (sum(seconds[ELSEWHERE + 1 :]) or 1.0)) > 0.1:
        world.note(
            "accept-queue",
            f"requests spent {share:.0%} of their time on new connections that a busy event loop had not yet "
            "accepted; a larger proxy.transport.maxIdleConnsPerHost shortens that tail, and more pods "
            "remove it",
            since=0.0,
        )


def _note_waits_in_calls(world: World) -> None:
    """A bottleneck's name does not tell whose it is."""
    total = sum(stage_seconds(world.stage_times()).values())
    for callee, site in world.call_sites.items():
        waits = {
            name: spent for name, spent in stage_seconds(site.stage_times).items() if name in BOTTLENECKS
        }
        if waits and (share := sum(waits.values()) / total) > 0.05:
            world.note(
                f"calls-to-{callee}",
                f"requests spent {share:.0%} of their time waiting within calls to {callee}, mostly at "
                f"{max(waits, key=waits.__getitem__)}, while their callers held a slot",
                since=0.0,
            )
