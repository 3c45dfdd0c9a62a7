"""The whole file. Experiments, studies and models share it."""

from collections.abc import Sequence
from graphlib import CycleError
from typing import Annotated, Any, Literal, Self

from pydantic import Field, JsonValue, field_validator, model_validator

from sim.schema import limits, platforms
from sim.schema.base import PositiveCount, Settings
from sim.schema.calibration import Calibration, Measurement, Tested
from sim.schema.calls import callees_first
from sim.schema.derived_defaults import completed_cpu, completed_function, completed_ingress, completed_proxy
from sim.schema.errors import SettingError
from sim.schema.events import Event, Phase
from sim.schema.function import Function
from sim.schema.kubernetes import Cluster, Host
from sim.schema.load import Load, RateLimit
from sim.schema.plan import Plan
from sim.schema.platforms.fission import Fission, FissionFunction
from sim.schema.platforms.fission_rules import check_environments, unused_across, with_environments
from sim.schema.platforms.knative import METRICS_OF_CLASS, Knative
from sim.schema.proxy import GATEWAYS, Ingress, Network, Proxy
from sim.schema.revisions import Revision, revisions_of
from sim.schema.sizes import check_sizes
from sim.schema.thresholds import EACH, Threshold, ThresholdText


def _check_reference(key: str, name: str | None, section: str, known: Sequence[str]) -> None:
    if name is not None and name not in known:
        choice = f"write one of {', '.join(known[:10])}" if known else f"add it under {section}"
        raise SettingError(key, f"{section} has no entry named {name!r}; {choice}")


class Experiment(Settings):
    """A system, the load on it, and the questions asked of it."""

    version: Literal[1] = 1
    """The format's version. Absent means 1, for ever."""
    name: str = "experiment"
    """A label for the results. Absent: the file's name."""
    description: str = ""
    """What the file is about."""
    model: str | None = None
    """A name from `sim models`, or the path of a model file. Its settings lie under this file's."""
    manifests: tuple[str, ...] = ()
    """Files or folders of Kubernetes objects and Helm values, read at every run. What they state lies over
    the model and under this file; a field that they omit has upstream's default."""
    platform: str = Field(default="go-proxy", json_schema_extra={"enum": [*platforms.NAMES]})
    """Whose admission rules apply. Models set it."""
    network: Network = Network()
    """Round trips."""
    hosts: dict[str, Host] = Field(default_factory=dict)
    """Machines whose cores are shared, by name."""
    cluster: Cluster = Cluster()
    """Kubernetes itself."""
    ingress: Ingress | None = None
    """What lies in front of the proxy: a gateway, or a bottleneck such as a port-forward. Absent: nothing."""
    proxy: Proxy = Proxy()
    """The router or activator."""
    fission: Fission | None = None
    """Fission models only."""
    knative: Knative | None = None
    """Knative models only."""
    functions: tuple[Function, ...] = Field(default=(Function(),), alias="function", min_length=1)
    """One function, or a list of named ones."""
    loads: tuple[Load, ...] = Field(default=(), alias="load")
    """One load, or a list of named ones."""
    rate_limits: dict[str, RateLimit] = Field(default_factory=dict)
    """Client-side token buckets by name, one of each for each tenant. Loads that name the same share it."""
    events: tuple[Event, ...] = ()
    """Faults and changes at set times."""
    phases: tuple[Phase, ...] = ()
    """Named parts of the run, each reported on its own."""
    sweep: dict[str, Annotated[list[JsonValue], Field(min_length=1)]] = Field(default_factory=dict)
    """Values for dotted keys. Every combination is a point."""
    thresholds: tuple[ThresholdText, ...] = ()
    """Conditions such as `p99_ms < 200` or `phase.burst.error_ratio < 0.1%`."""
    measurements: tuple[Measurement, ...] = ()
    """Results of real load tests, drawn on the plots and used by `sim calibrate`."""
    observed: str | None = None
    """A CSV of what happened under the replayed trace, as `sim init` writes it, to draw over the timeline."""
    tested: Tested = Tested()
    """How those tests were run."""
    fit: dict[str, tuple[JsonValue, JsonValue]] = Field(default_factory=dict)
    """The dotted keys that `sim calibrate` may change, each with its bounds."""
    plan: Plan | None = None
    """What `sim plan` searches."""
    calibration: Calibration | None = None
    """Where a model's values come from, and how well they are known."""
    replications: PositiveCount = Field(default=5, le=limits.REPLICATIONS)
    """Independent runs of each point."""
    seed: int = Field(default=1, ge=0, lt=2**63)
    """The same seed gives the same result."""

    @field_validator("platform")
    @classmethod
    def _is_a_platform(cls, name: str) -> str:
        if name not in platforms.NAMES:
            raise ValueError(f"{name!r} is no platform; write one of {', '.join(platforms.NAMES)}")
        return name

    @field_validator("functions", "loads", mode="before")
    @classmethod
    def _one_or_several(cls, value: object) -> object:
        return [value] if isinstance(value, dict) else value

    @field_validator("manifests", mode="before")
    @classmethod
    def _one_path_or_several(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value

    @model_validator(mode="after")
    def _names_resolve(self) -> Self:
        names = {
            "function": [function.name for function in self.functions],
            "load": [load.name for load in self.loads],
            "phases": [phase.name for phase in self.phases],
        }
        for section, found in names.items():
            first = {name: index for index, name in reversed(list(enumerate(found)))}
            for index, name in enumerate(found):
                if first[name] != index:
                    raise SettingError(
                        f"{section}.{index}.name", f"{name!r} is taken; give each its own name"
                    )
        hosts = list(self.hosts)
        _check_reference("proxy.host", self.proxy.host, "hosts", hosts)
        _check_reference("ingress.host", self.ingress.host if self.ingress else None, "hosts", hosts)
        if self.fission:
            _check_reference("fission.executor.host", self.fission.executor.host, "hosts", hosts)
        for index, function in enumerate(self.functions):
            _check_reference(f"function.{index}.host", function.host, "hosts", hosts)
            for call in function.calls:
                _check_reference(f"function.{index}.calls", call.function, "function", names["function"])
        for index, load in enumerate(self.loads):
            _check_reference(f"load.{index}.host", load.host, "hosts", hosts)
            _check_reference(f"load.{index}.function", load.function, "function", names["function"])
            _check_reference(f"load.{index}.rateLimit", load.rate_limit, "rateLimits", list(self.rate_limits))
        for index, event in enumerate(self.events):
            key = event.action if event.is_rollout else "function"
            _check_reference(f"events.{index}.{key}", event.subject, "function", names["function"])
        for index, threshold in enumerate(map(Threshold.parse, self.thresholds)):
            section = "phases" if threshold.scope == "phase" else threshold.scope or ""
            if section in names and (threshold.owner != EACH or not names[section]):
                _check_reference(f"thresholds.{index}", threshold.owner, section, names[section])
        return self

    @model_validator(mode="after")
    def _derive_defaults(self) -> Self:
        def cores(host: str | None) -> int:
            return self.cluster.node_cores if host is None else self.hosts[host].cores

        # The experiment is frozen, but nothing else has seen it yet.
        self.__dict__.update(
            proxy=completed_proxy(self.proxy, cores(self.proxy.host)),
            functions=tuple(
                completed_function(function, f"function.{index}", cores(function.host))
                for index, function in enumerate(self.functions)
            ),
            loads=tuple(
                load.with_parts(cpu=completed_cpu(load.cpu, f"load.{index}.cpu", cores(load.host)))
                for index, load in enumerate(self.loads)
            ),
        )
        if self.fission:
            executor = self.fission.executor
            cpu = completed_cpu(executor.cpu, "fission.executor.cpu", cores(executor.host))
            self.__dict__["fission"] = self.fission.with_parts(executor=executor.with_parts(cpu=cpu))
        return self

    @model_validator(mode="after")
    def _derive_from_ingress_and_loads(self) -> Self:
        def protocol(function: Function) -> str:
            callers = [load for load in self.loads if load.function in (None, function.name)]
            is_h2c = self.platform != "fission" and any(load.protocol == "h2c" for load in callers)
            return "h2c" if is_h2c else "http1"

        parts, ingress = self.__dict__, self.ingress
        parts["functions"] = tuple(each.with_defaults(protocol=protocol(each)) for each in self.functions)
        if ingress:
            cores = self.cluster.node_cores if ingress.host is None else self.hosts[ingress.host].cores
            parts["ingress"] = completed_ingress(ingress, cores)
        balancing = GATEWAYS[ingress.kind].balancing if ingress and ingress.kind else None
        parts["proxy"] = self.proxy.with_defaults(spread=balancing or "random")
        if self.platform == "knative" and (self.knative or balancing == "two-choices"):
            knative = self.knative or Knative()
            parts["knative"] = knative.with_defaults(ingress_balancing=balancing or "round-robin")
        return self

    @model_validator(mode="after")
    def _keys_suit_the_platform(self) -> Self:
        for other, model in (("fission", "fission-1.27"), ("knative", "knative-1.23")):
            if other == self.platform:
                continue
            used = {other: getattr(self, other)}
            used |= {f"function.{i}.{other}": getattr(f, other) for i, f in enumerate(self.functions)}
            for key, value in used.items():
                if value is not None:
                    raise SettingError(
                        key, f"this is a {self.platform} model; remove the key, or use model: {model}"
                    )
        if self.platform != "go-proxy" and self.proxy.balancing != "random":
            raise SettingError(
                "proxy.balancing", f"{self.platform} balances by its own rules; remove the key"
            )
        for index, event in enumerate(self.events):
            if event.target == "executor" and self.platform != "fission":
                raise SettingError(
                    f"events.{index}.{event.action}", "only Fission has one; write proxy or pods"
                )
            if event.percent is not None and self.platform != "knative":
                raise SettingError(
                    f"events.{index}.percent", "only Knative splits traffic between revisions; remove it"
                )
            if event.target == "ingress" and not self.gateway:
                raise SettingError(f"events.{index}.{event.action}", "there is no gateway; set ingress.kind")
        for index, function in enumerate(self.functions):
            if function.protocol == "h2c" and self.platform == "fission":
                raise SettingError(
                    f"function.{index}.protocol", "Fission's router speaks only HTTP/1.1; remove the key"
                )
        return self

    @model_validator(mode="after")
    def _can_be_simulated(self) -> Self:
        check_sizes(self)
        if self.loads and not any(load.measured for load in self.loads):
            raise SettingError("load.0.measured", "no load is measured; set one to true")
        if self.proxy.hpa and not self.proxy.cpu.request:
            raise SettingError("proxy.hpa", "an HPA measures against the request; set proxy.cpu.request")
        if self.proxy.hpa and self.proxy.hpa.max_replicas > limits.REPLICAS:
            raise SettingError("proxy.hpa.maxReplicas", f"write at most {limits.REPLICAS:,}")
        for index, function in enumerate(self.functions):
            if function.hpa and self.platform == "knative":
                raise SettingError(
                    f"function.{index}.hpa", "Knative makes the HPA itself; write knative: {class: hpa}"
                )
            if function.hpa and not function.cpu.request:
                raise SettingError(
                    f"function.{index}.hpa", "an HPA measures against the request; set cpu.request"
                )
        return self

    @model_validator(mode="after")
    def _environments_agree(self) -> Self:
        if self.platform == "fission":
            self.__dict__["functions"] = with_environments(self.fission, self.functions)  # it is frozen
            check_environments(self.functions)
        return self

    @model_validator(mode="after")
    def _metrics_suit_the_class(self) -> Self:
        for index, function in enumerate(self.functions if self.platform == "knative" else ()):
            key, kind = f"function.{index}.knative", self.knative_key(function, "class_") or "kpa"
            metrics = METRICS_OF_CLASS[kind]
            metric = self.knative_key(function, "metric") or metrics[0]
            if metric not in metrics:
                problem = f"the class {kind} scales on {' or '.join(metrics)}; write one, or change the class"
                raise SettingError(f"{key}.metric", problem)
            bounds = {self.knative_key(function, bound) or 0 for bound in ("min_scale", "max_scale")}
            if metric == "cpu" and not function.cpu.request and (len(bounds) > 1 or 0 in bounds):
                raise SettingError(f"{key}.class", "an HPA measures against the request; set cpu.request")
            if metric == "memory" and (self.knative_key(function, "target") or 0) < 1:
                raise SettingError(f"{key}.metric", "memory has no default target; write target, in MiB")
        return self

    @model_validator(mode="after")
    def _gpus_fit(self) -> Self:
        cluster = self.cluster
        for index, function in enumerate(self.functions if cluster.gpus is not None else ()):
            key = f"function.{index}.gpu"
            if function.gpu > (cluster.gpus_per_node or function.gpu):
                raise SettingError(key, f"no node has that many; write at most {cluster.gpus_per_node}")
            is_pooled = (function.fission or FissionFunction()).executor == "poolmgr"
            if function.gpu and self.platform == "fission" and is_pooled:
                raise SettingError(key, "a warm pool is limited by cluster.maxPods; remove cluster.gpus")
        return self

    @model_validator(mode="after")
    def _calls_end(self) -> Self:
        callees = self.callees()  # which also checks every revision
        try:
            callees_first(callees)
        except CycleError as error:
            cycle = error.args[1][::-1]
            raise SettingError(
                f"function.{list(callees).index(cycle[0])}.calls",
                f"{' calls '.join(cycle)}, so a request would never end; remove one of these calls",
            ) from None
        return self

    def revisions(self) -> dict[str, list[Revision]]:
        """Each function's revisions during the run, oldest first."""
        return revisions_of(self)

    def callees(self) -> dict[str, list[str]]:
        """By function, the functions that any of its revisions calls."""
        return {
            name: list(dict.fromkeys(call.function for each in revisions for call in each.settings.calls))
            for name, revisions in self.revisions().items()
        }

    def called_by(self, load: Load) -> list[Function]:
        """The functions that a load sends its requests to."""
        if load.function is not None:
            return [function for function in self.functions if function.name == load.function]
        inner = {name for callees in self.callees().values() for name in callees}
        return [function for function in self.functions if function.name not in inner]

    def knative_key(self, function: Function, name: str) -> Any:
        """An attribute of the function's `knative` section, or else of the top-level one."""
        values = (getattr(section, name, None) for section in (function.knative, self.knative))
        return next((value for value in values if value is not None), None)

    @property
    def gateway(self) -> Ingress | None:
        """The ingress, if requests pass a gateway. None do where clients connect to the proxy's replicas."""
        is_by_request = self.proxy.spread not in ("connection", "even", "first")
        return self.ingress if self.ingress and self.ingress.kind and is_by_request else None

    def key_of(self, function: Function, key: str) -> str:
        """The dotted key of one function's setting. It names the function only if there are several."""
        return f"function.{function.name}.{key}" if len(self.functions) > 1 else f"function.{key}"

    def unused(self) -> dict[str, str]:
        """Why each key that another section leaves without effect has none."""
        return unused_across(self.fission, self.functions) if self.platform == "fission" else {}
