"""The experiment's timed `events`."""

from collections import defaultdict
from itertools import count
from typing import Any, cast

from sim.control.cluster.fleet import Fleet
from sim.control.core.environment import Steps
from sim.control.platform import Platform
from sim.path.pool.upstream import Connection
from sim.path.proxy.request import Request
from sim.schema.events import Event
from sim.schema.units import format_duration


def run_event(platform: Platform, index: int) -> Steps:
    world = platform.world
    event = world.experiment.events[index]
    for repeat in count() if event.every else [0]:
        yield world.env.at(event.at + repeat * (event.every or 0.0))
        world.note(f"{event.action}-{event.target}", _describe(event))
        if event.is_rollout:
            _roll_out(platform, event, index)
        elif event.target == "executor":
            platform.disturb_executor(event)
        elif event.target == "proxy":
            _disturb(platform, event, [platform.proxies.fleet])
        elif event.target == "ingress" and platform.ingress.gateways:
            _disturb(platform, event, [platform.ingress.gateways.fleet])
        elif event.disconnect:
            _disconnect(platform, event)
        elif event.to is not None:
            for function in platform.functions.named(event.function):
                platform.scale(platform.latest(function), event.to)
        else:
            _disturb(platform, event, platform.functions.fleets(event.function))


def _roll_out(platform: Platform, event: Event, index: int) -> None:
    for function in platform.functions.named(event.subject):
        if event.deploy:
            revisions = platform.functions.revisions[function.settings.name]
            new = next(pods for pods in revisions if pods.revision.event == index)
            platform.deploy(function, new, event.percent)
        elif event.percent is not None:
            platform.shift_traffic(function, event.percent)


def _describe(event: Event) -> str:
    details = [
        f" to {event.to}" if event.to is not None else "",
        f" by {event.factor:g} times" if event.factor else "",
        f" for {format_duration(event.duration)}" if event.duration else "",
        f" at {event.percent}%" if event.percent is not None else "",
    ]
    target = (event.subject or "every function") if event.is_rollout else event.target
    return f"the experiment's event: {event.action} {target}{''.join(details)}"


def _disconnect(platform: Platform, event: Event) -> None:
    """Resets the oldest of the connections to pods that carry a request."""
    backends = {function.backend for function in platform.functions.named(event.function)}
    carried: dict[Connection, list[Request]] = defaultdict(list)
    for request in cast("list[Request]", platform.world.site.requests):
        if request.connection is not None and request.backend in backends:
            carried[request.connection].append(request)
    for connection in sorted(carried, key=lambda each: each.opened_at)[: event.count or 1]:
        for request in carried[connection]:
            request.break_connection()


def _disturb(platform: Platform, event: Event, fleets: list[Fleet[Any]]) -> None:
    if event.restart or event.to is not None:
        for fleet in fleets:
            if event.to is None:
                fleet.restart()
            else:
                fleet.scale(event.to)
        return
    env = platform.world.env
    ready = [(fleet, member, server) for fleet in fleets for member, server in fleet.ready.items()]
    ready.sort(key=lambda entry: entry[1].index)
    for fleet, member, server in ready[: event.count or (1 if event.stop or event.kill else None)]:
        if member not in fleet.ready:
            continue
        if event.stop:
            fleet.stop(member, event.replace)
        elif event.kill:
            fleet.kill(member, event.replace, event.silent)
        elif event.factor:
            server.slow(event.factor)
            if event.duration:
                env.later(event.duration, server.slow, 1 / event.factor)
        elif event.duration:
            server.stall(env.now + event.duration)
