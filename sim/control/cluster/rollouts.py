"""The deploys that are under way, on any platform."""

from sim.control.cluster.fleet import Fleet
from sim.engine.clock import Clock
from sim.engine.gauge import Gauge
from sim.path.pods.pod import Pod


class Rollouts:
    def __init__(self, clock: Clock) -> None:
        self.under_way = Gauge(clock)
        self.failed = 0
        self._rolling: set[Fleet[Pod]] = set()

    @property
    def unfinished(self) -> int:
        return int(self.under_way.level) + self.failed

    def follow_rolling_update(self, fleet: Fleet[Pod]) -> None:
        """As for `kubectl rollout status`, it ends once no old pod is left and all new ones are ready."""

        def see_ready() -> None:
            is_over = fleet in self._rolling and len(fleet.ready) >= fleet.desired
            if is_over and not any(member.outdated for member in fleet.members):
                self._rolling.remove(fleet)
                self.under_way.down()

        if fleet.is_deployment and fleet not in self._rolling:
            self._rolling.add(fleet)
            self.under_way.up()
            fleet.watchers.append(see_ready)
        see_ready()
