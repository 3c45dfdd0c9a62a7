"""Functions that routers reach at one cached address."""

from sim.control.cluster.fleet import Member, State
from sim.control.cluster.functions import Deployed
from sim.control.cluster.hpa import CONTAINER_CPU, POD_CPU, HorizontalPodAutoscaler
from sim.control.core.environment import Steps
from sim.path.core.causes import Cause
from sim.path.core.stages import COLD_START, EXECUTOR
from sim.path.pods.pod import Pod
from sim.path.proxy.replica import Replica
from sim.path.proxy.route import Route
from sim.platforms.fission.control.host import ExecutorHost
from sim.platforms.fission.control.specialization import (
    Specialization,
    SpecializationSpec,
    specialization_timeout,
)
from sim.platforms.fission.path.address import Address
from sim.platforms.fission.path.address_route import AddressRoute
from sim.platforms.fission.path.spec import FunctionSpec
from sim.schema.kubernetes import Hpa
from sim.schema.platforms.fission import FissionFunction

_POLL_FACTOR = 1.5
_LONGEST_POLL = 1.0
_ROLLOUT_PERCENT = 20
"""`maxSurge` and `maxUnavailable` of a function's Deployment (newdeploy/newdeploy.go)."""


class _Addressed:
    """Brings the address up when a call finds none, and scales down after `idletimeout` without a tap."""

    def __init__(
        self, host: ExecutorHost, function: Deployed, settings: FissionFunction, spec: FunctionSpec
    ) -> None:
        self._host = host
        self._function = function
        self._fleet = function.fleet
        self._settings = settings
        self._spec = spec
        self._address = Address(host.world.clock, self._on_wanted)
        self._fewest = 0
        self._is_watched = False
        self._fleet.watchers.append(self._pods_changed)

    def route(self, replica: Replica, built_at: float) -> Route:
        backend, is_service = self._function.backend, self._fleet.is_deployment
        return AddressRoute(replica, backend, self._spec, self._host.executor, self._address, is_service)

    def drop_calls(self) -> None:
        self._address.fail(self._host.router.errors.executor_down, EXECUTOR)

    def adopt(self) -> None:
        self._address.last_use.touch(self._host.env.now)

    def clean_up(self) -> None:
        """A Deployment is made anew, at its minimum."""
        self._fleet.scale(0)
        self._scale_down()

    def forget_pods(self) -> None:
        """Routers hold the Service's address, which stays."""

    def scale(self, pods: int) -> None:
        raise NotImplementedError

    def _bring_up(self) -> None:
        raise NotImplementedError

    def _scale_down(self) -> None:
        raise NotImplementedError

    def _on_wanted(self, address: Address) -> None:
        if address.is_coming_up:  # unless the executor died in this same instant
            self._bring_up()

    def _pods_changed(self) -> None:
        self._address.is_available = bool(self._fleet.ready)
        if len(self._fleet.members) > self._fewest and not self._is_watched:
            self._is_watched = True
            self._host.check_at(0.0, self._scale_down_if_idle)

    def _scale_down_if_idle(self) -> None:
        now, address = self._host.env.now, self._address
        used = now if address.is_coming_up else address.last_use.known_at(now)
        if used + self._settings.idletimeout > now:
            self._host.check_at(used + self._settings.idletimeout, self._scale_down_if_idle)
            return
        if len(self._fleet.members) > self._fewest:
            self._scale_down()
        self._is_watched = False


class Newdeploy(_Addressed):
    """A Deployment, its Service and its HPA (pkg/executor/executortype/newdeploy, and container)."""

    @property
    def _is_fixed(self) -> bool:
        """With no scale settings at all, `pods` and `scale` events stand for minScale."""
        settings = self._settings
        return settings.min_scale is None and not settings.max_scale and not self._function.settings.hpa

    def start(self) -> None:
        function, settings = self._function.settings, self._settings
        if settings.min_scale is not None:
            self._fewest = settings.min_scale
        elif function.hpa:
            self._fewest = function.hpa.min_replicas
        else:
            self._fewest = function.pods if self._is_fixed and function.pods is not None else 1
        pods = self._fewest if function.pods is None else function.pods
        self._fleet.rollout_percent = _ROLLOUT_PERCENT
        self._fleet.populate(pods)
        hpa = function.hpa or self._hpa()
        if pods and not self._is_fixed:
            self._fleet.scale(min(max(pods, hpa.min_replicas), hpa.max_replicas))
        if hpa.max_replicas > hpa.min_replicas:
            self._autoscale(hpa)
        self._pods_changed()

    def scale(self, pods: int) -> None:
        if self._is_fixed:
            self._fewest = pods
        self._fleet.scale(pods)

    def _hpa(self) -> Hpa:
        """pkg/executor/util/hpa/hpa.go."""
        settings, fewest = self._settings, max(1, self._fewest)
        return Hpa.model_construct(
            min_replicas=fewest,
            max_replicas=max(fewest, settings.max_scale or 0),
            cpu_utilization=settings.cpu_target,
            behavior=settings.hpa_behavior,
        )

    def _autoscale(self, hpa: Hpa) -> None:
        function, env = self._function.settings, self._host.env
        metric = POD_CPU if function.hpa or self._host.settings.hpa_counts_sidecar else CONTAINER_CPU
        env.process(HorizontalPodAutoscaler(env, self._fleet, hpa, metric).run())
        if not function.cpu.request:
            self._host.world.note(
                "hpa-without-request",
                f"{function.name} never grows towards maxScale, because an HPA measures against the CPU "
                "request and it has none; set function.cpu.request",
            )

    def _bring_up(self) -> None:
        self._fleet.scale(max(1, self._fewest, self._fleet.desired))
        self._host.env.process(self._await_pods(self._host.executor.life))

    def _await_pods(self, life: int) -> Steps:
        """pkg/executor/util/deployment.go."""
        host, fleet, env = self._host, self._fleet, self._host.env
        deadline = env.now + specialization_timeout(self._settings)
        poll, stage = host.settings.first_poll, COLD_START
        while host.executor.life == life:
            if len(fleet.ready) >= max(1, min(self._fewest, fleet.desired)):
                self._address.succeed()
                return
            if env.now >= deadline:
                self._address.fail(host.router.errors.timeout_in(stage), stage)
                return
            is_pending = any(member.state is State.PENDING for member in fleet.members)
            if (shortage := fleet.template.nodes.shortage if is_pending else COLD_START) != stage:
                stage = shortage
                self._address.wait_for(stage)
            yield env.timeout(poll)
            yield from host.thawed()
            poll = max(poll, min(poll * _POLL_FACTOR, _LONGEST_POLL))

    def _scale_down(self) -> None:
        self._fleet.scale(self._fewest)


class _OnlyPod(Specialization):
    def __init__(self, recipe: SpecializationSpec, function: Deployed, address: Address) -> None:
        super().__init__(recipe, function.fleet)
        self._address = address

    def held_up(self) -> None:
        self._address.wait_for(self.stage)

    def succeeded(self, member: Member[Pod], pod: Pod) -> None:
        self._address.succeed()

    def failed(self, cause: Cause) -> None:
        self._address.fail(cause, self.stage)


class SinglePod(_Addressed):
    """poolmgr as in v1.10: all callers wait for one specialization, and its pod takes every request."""

    def __init__(self, recipe: SpecializationSpec, function: Deployed, spec: FunctionSpec) -> None:
        super().__init__(recipe.host, function, recipe.settings, spec)
        self._recipe = recipe
        self._order: _OnlyPod | None = None
        self._fleet.is_deployment = False

    def start(self) -> None:
        self._fleet.populate(min(1, self._function.settings.pods or 0))
        self._pods_changed()

    def scale(self, pods: int) -> None:
        address = self._address
        if pods == 0:
            self._scale_down()
        elif self._host.executor.is_up and not address.is_available and not address.is_coming_up:
            address.is_coming_up = True
            self._bring_up()

    def drop_calls(self) -> None:
        super().drop_calls()
        if self._order is not None:
            self._order.abort(self._host.router.errors.executor_down)

    def _bring_up(self) -> None:
        self._order = _OnlyPod(self._recipe, self._function, self._address)

    def _pods_changed(self) -> None:
        self._address.pod = next(iter(self._fleet.ready.values()), None)
        super()._pods_changed()

    def _scale_down(self) -> None:
        for member in list(self._fleet.ready):
            self._fleet.delete(member)
