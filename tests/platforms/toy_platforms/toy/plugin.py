"""A platform that exists only to test the seam: a plain Go proxy that always keeps three pods a function."""

from sim.control.platform import Platform
from sim.path.proxy.balancer import Balancer
from sim.platforms.base import Plugin
from sim.platforms.deployment import DeploymentEditor

PODS = 3


class Toy(Platform):
    def route(self, replica, backend):
        return Balancer(replica, backend, "round-robin", self.world.streams.uniform("toy"), 1.0)

    def start(self):
        for function in self.functions.all:
            function.fleet.populate(PODS)


class ToyPlugin(Plugin):
    proxy_deployment = "toy-proxy"
    scales_from_zero = False

    def build(self, world):
        return Toy(world)

    def unused(self, experiment):
        yield "proxy.transport.dialTimeout", "the toy gives every dial a second"

    def fixed_pods(self, experiment, function):
        return PODS

    def warm_pool(self, experiment):
        return []

    def relief(self, experiment):
        return {}

    def patch(self, change):
        DeploymentEditor(change, None, "toy-proxy").patch_scale(change.after.proxy.replicas)

    def model_for(self, manifests):
        return "toy.yaml"

    def read_manifest(self, document):
        yield from ()

    def add_to_draft(self, draft, manifests):
        draft.add_function("plaything")


PLUGIN = ToyPlugin()
