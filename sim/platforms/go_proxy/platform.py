"""A plain Go reverse proxy in front of ordinary Deployments."""

from sim.control.core.world import World
from sim.control.platform import Platform
from sim.path.proxy.backend import Backend
from sim.path.proxy.balancer import Balancer
from sim.path.proxy.replica import Replica
from sim.path.proxy.route import Route


class GoProxy(Platform):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._choices = world.streams.uniform("proxy.balancing")

    def route(self, replica: Replica, backend: Backend) -> Route:
        proxy = self.world.experiment.proxy
        return Balancer(replica, backend, proxy.balancing, self._choices, proxy.transport.dial_timeout)

    def start(self) -> None:
        for function in self.functions.all:
            pods = function.settings.pods
            self.start_plain_deployment(function, 1 if pods is None else pods)
