"""The life of each load: start, warm-up, stages, end and graceful stop."""

from collections.abc import Callable

import simpy

from sim.control.core.environment import Steps
from sim.control.drivers.patience import Patience
from sim.control.drivers.shapes import client_changes, rate_changes
from sim.control.drivers.tenants import spread_over
from sim.control.platform import Platform
from sim.engine.bucket import TokenBucket
from sim.path.clients.channels import Channels
from sim.path.clients.closed_loop import ClosedLoop
from sim.path.clients.load_generator import Target
from sim.path.clients.open_loop import OpenLoop
from sim.path.clients.tally import TallyHolder
from sim.path.pods.servers.socket import MAX_STREAMS
from sim.schema import limits
from sim.schema.load import Load

_SPARE_SECONDS = 30.0
_ENVOY_STREAMS = 1024
"""The requests that Envoy takes at once on one HTTP/2 connection."""

Buckets = dict[tuple[str, int], TokenBucket]
"""By the name of the rate limit and the index of the tenant."""


class RunningLoad:
    def __init__(self, platform: Platform, settings: Load, buckets: Buckets, patience: Patience) -> None:
        world, functions = platform.world, platform.functions
        self._patience = _SPARE_SECONDS + patience.slowest_request(settings)
        self.settings = settings
        self.begin = settings.start + settings.warmup
        """When its warm-up ends."""
        self.end = float("inf")
        self._world = world
        self.accounts = {function.name: TallyHolder() for function in world.experiment.called_by(settings)}
        targets = [
            Target(copy.backend, account, self._bucket(buckets, copy.backend.index))
            for name, account in self.accounts.items()
            for copy in functions.by_name[name]
        ]
        tenants = spread_over(targets, settings, world.streams)
        cpu = world.cpu_if_used("client", settings.cpu, settings.host)
        loop = ClosedLoop if settings.kind == "clients" else OpenLoop
        self.generator = loop(
            world.site_for_load(settings), world.traffic, settings, world.streams, tenants, cpu
        )
        if settings.direct:
            self.generator.entry = platform.ingress.straight_to_pods("round-robin", self.generator.keep_alive)
        else:
            self.generator.forwarder = platform.ingress.forwarder
        if settings.protocol == "h2c":
            at_gateway = platform.ingress.gateways is not None and not settings.direct
            streams = _ENVOY_STREAMS if at_gateway else MAX_STREAMS
            self.generator.channels = Channels(settings.connections or 0, streams)

    def run(self, cut: Callable[[], None]) -> Steps:
        """Ends when the last request has. `cut` is called where the measured time begins and ends."""
        env, settings, generator = self._world.env, self.settings, self.generator
        spent, done = env.event(), env.event()
        generator.on_spent, generator.on_done = spent.succeed, done.succeed
        env.process(self._end_warm_up(cut))
        yield env.at(settings.start)
        env.process(self._follow_shape())
        if settings.length is not None:
            yield env.at(settings.start + settings.length) | done
            generator.stop_sending()
            self._finish(cut)
        elif settings.burst is None:
            yield spent
        else:
            # The burst leaves at this instant, but after SimPy's own events.
            yield env.timeout(1e-9)
            generator.stop_sending()
        yield from self._stop_gracefully(done)
        generator.cut_off()
        if settings.length is None:
            self._finish(cut)

    def _stop_gracefully(self, done: simpy.Event) -> Steps:
        """Unless the load says how long, waits for as long as requests keep ending, or could still end."""
        env, generator = self._world.env, self.generator
        if self.settings.graceful_stop is not None:
            yield done | env.timeout(self.settings.graceful_stop)
            return
        deadline = env.now + limits.DEFAULT_GRACE_SECONDS
        while env.now < deadline - 1:
            in_flight = generator.in_flight
            patience = self._patience + self._longest_stream()
            yield done | env.timeout(min(patience, deadline - env.now))
            if generator.in_flight in (0, in_flight):
                return

    def _longest_stream(self) -> float:
        """How long a stream can take, if all requests in flight were on one pod."""
        in_flight = int(self._world.traffic.in_flight.level)
        streams = [each.stream for each in self._world.experiment.functions if each.stream]
        return self.settings.calls * max((stream.longest(in_flight) for stream in streams), default=0.0)

    def _finish(self, cut: Callable[[], None]) -> None:
        self.end = self._world.env.now
        cut()

    def _end_warm_up(self, cut: Callable[[], None]) -> Steps:
        yield self._world.env.at(self.begin)
        cut()
        self.generator.counted = self.settings.measured

    def _follow_shape(self) -> Steps:
        env, settings, generator = self._world.env, self.settings, self.generator
        if isinstance(generator, ClosedLoop):
            for time, clients in client_changes(settings):
                yield env.at(settings.start + time)
                if generator.unsent > 0:
                    generator.set_clients(clients)
        elif settings.burst is not None:
            generator.burst(settings.burst)
        else:
            for time, rate, slope in rate_changes(settings):
                yield env.at(settings.start + time)
                generator.set_rate(rate, slope)

    def _bucket(self, buckets: Buckets, tenant: int) -> TokenBucket | None:
        name = self.settings.rate_limit
        if name is None:
            return None
        limit = self._world.experiment.rate_limits[name]
        return buckets.setdefault((name, tenant), TokenBucket(limit.qps, limit.burst))
