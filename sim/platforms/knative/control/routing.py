"""Where the ingress sends a revision's requests: to some of the activators, or straight to its pods.

See pkg/reconciler/serverlessservice/serverlessservice.go.
"""

import math
from dataclasses import dataclass
from hashlib import blake2b

from sim.control.cluster.ingress import Ingress
from sim.control.cluster.proxies import Proxies
from sim.control.core.world import World
from sim.engine.draws import Draws
from sim.engine.gauge import Gauge
from sim.path.proxy.entry import Entry
from sim.path.proxy.replica import Replica
from sim.platforms.knative.path.revision import Revision

_FLAPPING_SWITCHES = 6
_FLAPPING_WITHIN = 300.0


@dataclass
class Gateway:
    """The ingress, which all revisions share."""

    world: World
    proxies: Proxies
    ingress: Ingress
    delay: float
    choices: Draws
    proxied: Gauge
    """Revisions with the activator in their path."""
    switches: int = 0


class Routing:
    def __init__(self, gateway: Gateway, revision: Revision, name: str, serve: bool, activators: int) -> None:
        self.proxy_since = math.inf
        """When proxy mode was last asked for, or infinity in serve mode."""
        self._gateway = gateway
        self._revision = revision
        self._name = name
        self._serve = self._serving = serve
        self._activators = self._activators_in_path = activators
        self._subset = gateway.proxies.entry
        self._follows_at = 0.0
        self._is_counted = True
        self._switched_at: list[float] = []
        if not serve:
            self.proxy_since = gateway.world.env.now
            gateway.proxied.up()
        self.choose_activators()

    def ask_for(self, serve: bool, activators: int) -> None:
        """The ingress follows after its delay, in order, and never to pods that it cannot see yet."""
        if serve == self._serve and activators == self._activators:
            return
        world, delay = self._gateway.world, self._gateway.delay
        env = world.env
        if serve != self._serve:
            self.proxy_since = math.inf if serve else env.now
        self._serve, self._activators = serve, activators
        if serve and not self._revision.backend.endpoints:
            delay = max(delay, world.experiment.cluster.endpoint_lag)
        self._follows_at = max(self._follows_at, env.now + delay)
        env.at(self._follows_at).callbacks.append(lambda _: self._follow(serve, activators))

    def set_counted(self, is_counted: bool) -> None:
        """A revision that no route reaches is left out of the share of revisions in proxy mode."""
        if is_counted != self._is_counted and not self._serving:
            (self._gateway.proxied.up if is_counted else self._gateway.proxied.down)()
        self._is_counted = is_counted

    def choose_activators(self) -> None:
        """By consistent hashing, so that one more or one fewer moves as few revisions as it can."""
        gateway, everyone = self._gateway, self._gateway.proxies.entry
        chosen = everyone.replicas
        if is_subset := len(chosen) > self._activators_in_path:
            chosen = sorted(chosen, key=self._rank)[: self._activators_in_path]
        chosen = sorted(chosen, key=lambda replica: replica.index)
        if not is_subset:
            self._subset = everyone
        elif self._subset is everyone or self._subset.replicas != chosen:
            self._subset = Entry(gateway.world.experiment.proxy.spread, gateway.choices)
            self._subset.replicas = chosen
        if chosen != self._revision.in_path:
            self._revision.set_in_path(chosen)
        self._point_clients()

    def _rank(self, replica: Replica) -> bytes:
        return blake2b(f"{self._name}/{replica.index}".encode(errors="replace"), digest_size=8).digest()

    def _follow(self, serve: bool, activators: int) -> None:
        if serve != self._serving:
            self._count_switch(serve)
        self._serving = serve
        if activators == self._activators_in_path:
            self._point_clients()
        else:
            self._activators_in_path = activators
            self.choose_activators()

    def _point_clients(self) -> None:
        self._gateway.ingress.point(self._revision.backend, None if self._serving else self._subset)

    def _count_switch(self, serve: bool) -> None:
        gateway, now = self._gateway, self._gateway.world.env.now
        if not self._is_counted:
            return
        gateway.switches += 1
        if serve:
            gateway.proxied.down()
        else:
            gateway.proxied.up()
        recent = self._switched_at = [*self._switched_at, now][-_FLAPPING_SWITCHES:]
        if len(recent) == _FLAPPING_SWITCHES and now - recent[0] < _FLAPPING_WITHIN:
            gateway.world.note(
                "mode-flapping",
                "the activator keeps going in and out of the path, because spare capacity keeps crossing "
                "target-burst-capacity; -1 keeps it in, and 0 keeps it out while there are pods",
            )
