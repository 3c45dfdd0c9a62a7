"""The experiment's functions, each copy with its own fleet of pods."""

from dataclasses import dataclass

from sim.control.cluster.census import ServerTotals
from sim.control.cluster.fleet import Fleet
from sim.control.cluster.revisions import RevisionPods
from sim.control.core.world import World
from sim.engine.gauge import Gauge
from sim.path.pods.pod import Pod, PodSpec
from sim.path.proxy.backend import Backend
from sim.path.proxy.entry import Entry
from sim.schema.function import Function
from sim.schema.revisions import Revision


@dataclass(frozen=True, eq=False)
class Deployed:
    """One function, or one copy of it. On Knative each further revision is another."""

    settings: Function
    spec: PodSpec
    backend: Backend
    fleet: Fleet[Pod]


class Functions:
    def __init__(self, world: World, entry: Entry) -> None:
        self._world = world
        self._entry = entry
        self.census = ServerTotals[Pod](world.clock, {"pod_cpu": lambda pod: pod.cpu_seconds()})
        self.all: list[Deployed] = []
        """Indexed by `backend.index`."""
        self.by_name: dict[str, list[Deployed]] = {}
        """The first revision of each copy, which is what clients address."""
        self.revisions: dict[str, list[RevisionPods]] = {}
        """All that each function will have, oldest first."""
        self.sizes: dict[str, Gauge] = {}
        """Pods of each function, its copies and revisions together."""
        self.terminating: dict[str, Gauge] = {}
        """Pods of each function that are deleted, and still keep their requests on a node."""
        for name, revisions in world.experiment.revisions().items():
            self._deploy(name, revisions)

    def named(self, name: str | None) -> list[Deployed]:
        """The copies of one function, or of all, each as its first revision."""
        return (
            [copy for copies in self.by_name.values() for copy in copies]
            if name is None
            else self.by_name[name]
        )

    def fleets(self, name: str | None) -> list[Fleet[Pod]]:
        """The pods of every copy and revision of one function, or of all."""
        return [function.fleet for function in self.all if name in (None, function.settings.name)]

    def add(self, revision: RevisionPods) -> Deployed:
        """A fleet for one copy of the revision, with no pods yet."""
        backend = Backend(len(self.all), self._entry)
        backend.multiplexed = revision.settings.protocol == "h2c"
        fleet = Fleet(self._world, revision.template(backend, self._fleet_of), backend.publish, self.census)
        self.all.append(Deployed(revision.settings, revision.spec, backend, fleet))
        return self.all[-1]

    def roll_out(self, function: Deployed, revision: RevisionPods) -> None:
        """Replaces the function's pods with the revision's, in the same fleet and behind the same Service."""
        function.fleet.template = revision.template(function.backend, self._fleet_of)
        function.fleet.restart()

    def _fleet_of(self, backend: Backend) -> Fleet[Pod]:
        return self.all[backend.index].fleet

    def _deploy(self, name: str, revisions: list[Revision]) -> None:
        world = self._world
        size = self.sizes[name] = Gauge(world.clock)
        terminating = self.terminating[name] = Gauge(world.clock)
        self.revisions[name] = [
            RevisionPods(world, revision, (size, self.census.size), terminating) for revision in revisions
        ]
        first = self.revisions[name][0]
        self.by_name[name] = [self.add(first) for _ in range(first.settings.count)]
