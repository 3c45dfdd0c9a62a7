"""The router or activator, and the network and ingress in front of it."""

from dataclasses import dataclass
from typing import Literal, Self

from pydantic import Field, model_validator

from sim.schema import limits
from sim.schema.base import DERIVED, Count, Integer, PositiveCount, PositiveDuration, Settings, Share
from sim.schema.distribution import INSTANT, Distribution, fixed
from sim.schema.errors import SettingError
from sim.schema.kubernetes import Cpu, Hpa, Workload
from sim.schema.units import MIB, Bytes, Duration


class Network(Settings):
    client_rtt: Distribution = INSTANT
    """Round trip from the client to the gateway, or else the proxy. A new connection costs one more."""
    pod_rtt: Distribution = INSTANT
    """Round trip between proxy and pod, which passes while the proxy holds its slot and connection; also
    between the gateway and either."""


class ProxyCpu(Cpu):
    per_dial: Distribution = INSTANT
    """CPU time to open, and later close, one upstream connection."""
    per_accept: Distribution = INSTANT
    """CPU time to accept one new client connection."""
    per_chunk: Duration = 0.0
    """CPU time to pass on one chunk of a streamed response."""
    inbound_share: Share = 0.5
    """The part of `perRequest` paid on the way in; the rest is paid on the way out."""


class ProxyMemory(Settings):
    limit: Bytes | None = Field(default=None, gt=0)
    """Past this a replica is killed and restarted. Absent: none."""
    request: Bytes | None = None
    """The container's memory request, which a plan pays for. Absent: `limit`."""
    base: Bytes = 0.0
    """Memory of an idle replica."""
    per_function: Bytes = 0.0
    """Memory for each function that exists."""
    per_request: Bytes = 0.0
    """Memory for each request held."""
    per_connection: Bytes = 0.0
    """Memory for each open upstream connection."""


class Transport(Settings):
    """Go's `http.Transport`. The defaults are those of `DefaultTransport`."""

    max_idle_conns: Count = 100
    """Idle connections to all hosts; past it the longest idle closes. 0: no limit."""
    max_idle_conns_per_host: Integer = 2
    """Idle connections to one host. It never limits concurrency. 0: Go's 2; negative: keep none."""
    max_conns_per_host: Count = 0
    """Dialling, busy and idle connections to one host; requests wait past it. 0: no limit."""
    idle_conn_timeout: Duration = 90.0
    """An idle connection closes after this. 0: never."""
    disable_keep_alives: bool = False
    """One connection for each request."""
    dial_time: Distribution | None = None
    """How long a dial takes, apart from its CPU. Absent: one `network.podRtt`."""
    dial_timeout: PositiveDuration = 30.0
    """A dial fails after this. Fission and Knative use their own dial ladders instead."""


class Ports(Settings):
    """Ephemeral ports, for each replica and destination. The defaults are Linux's."""

    count: PositiveCount = 28232
    """The size of `ip_local_port_range`."""
    time_wait: Duration = 60.0
    """How long a port stays taken after the proxy closes first."""
    reuse: bool = False
    """`tcp_tw_reuse`: a port in TIME_WAIT can be taken again after 1 s."""
    proxy_closes_first: Share = 0.02
    """With keep-alives off both ends close; this is how often the proxy is first."""
    search_cost: Duration = 350e-6
    """Extra CPU time for each dial once half the range is taken."""


class Proxy(Workload):
    replicas: PositiveCount = Field(default=1, le=limits.REPLICAS)
    """Replicas that are ready at the start."""
    spread: Literal["random", "round-robin", "two-choices", "connection", "even", "first"] = Field(
        default="random", json_schema_extra=DERIVED
    )
    """How requests reach replicas: at `random`, in `round-robin`, or the less busy of `two-choices`. Or how
    clients do, with no gateway: at random for each `connection`; in `even`, fixed shares; or all the `first`
    one, as through a port-forward. Absent: the gateway's own rule, or with none `random`."""
    balancing: Literal["random", "round-robin", "least-in-flight", "service"] = "random"
    """How go-proxy picks a pod. `service` is one host, with a random pod for each connection."""
    cpu: ProxyCpu = ProxyCpu()
    """CPU of one replica."""
    memory: ProxyMemory = ProxyMemory()
    """Memory of one replica."""
    transport: Transport = Transport()
    """The upstream connection pool of one replica."""
    ports: Ports | None = None
    """Ephemeral ports, with Linux's defaults unless set. Write `null` where they never run out, as on
    loopback."""
    max_requests: PositiveCount | None = None
    """Requests that one replica holds before it answers 503. Absent: no bound."""
    release_on_disconnect: bool = True
    """Whether a request is cancelled when its client leaves. If not, it carries on and keeps its memory."""


@dataclass(frozen=True)
class GatewayDefaults:
    """What a kind of gateway is installed with."""

    balancing: str
    limit: int
    """Of connections, of requests and of pending requests alike; 0 for none."""
    connect_timeout: float
    replaces_clusters: bool
    """Whether a change of a function's endpoints replaces its cluster, and with it the counts."""
    cpu_request: float
    cpu_limit: float
    memory_request: float
    max_replicas: int
    cpu_utilization: int
    pre_stop: float
    """How long a deleted gateway drains. Envoy then exits at once."""


GatewayKind = Literal["kourier", "istio"]

# net-kourier's config/300-gateway.yaml with Envoy's defaults; Istio's manifests/charts/gateway/values.yaml.
GATEWAYS: dict[GatewayKind, GatewayDefaults] = {
    "kourier": GatewayDefaults(
        balancing="round-robin",
        limit=1024,
        connect_timeout=5.0,
        replaces_clusters=True,
        cpu_request=0.2,
        cpu_limit=1.0,
        memory_request=200 * MIB,
        max_replicas=10,
        cpu_utilization=100,
        pre_stop=15.0,
    ),
    "istio": GatewayDefaults(
        balancing="two-choices",
        limit=0,
        connect_timeout=10.0,
        replaces_clusters=False,
        cpu_request=0.1,
        cpu_limit=2.0,
        memory_request=128 * MIB,
        max_replicas=5,
        cpu_utilization=80,
        pre_stop=5.0,
    ),
}


class GatewayCpu(ProxyCpu):
    per_request: Distribution = fixed("100us")
    """CPU time that one request costs. The default is assumed, not measured."""
    per_chunk: Duration = 10e-6
    """CPU time to pass on one chunk of a streamed response. The default is assumed, not measured."""
    inbound_share: Share = 1.0
    """The part of `perRequest` paid on the way in; the rest is paid on the way out."""


class GatewayMemory(Settings):
    request: Bytes | None = None
    """The container's memory request, which a plan pays for. Absent: the kind's own."""


class GatewayHpa(Hpa):
    """The gateway's HorizontalPodAutoscaler on CPU."""

    max_replicas: PositiveCount = Field(
        default=limits.REPLICAS, le=limits.REPLICAS, json_schema_extra=DERIVED
    )
    """The most replicas. Absent: the kind's own."""
    cpu_utilization: PositiveCount = Field(default=80, json_schema_extra=DERIVED)
    """The target, as a percentage of the CPU request. Absent: the kind's own."""


class Ingress(Workload):
    """The way in: first whatever takes `serviceTime`, such as a port-forward, and then a gateway of a `kind`.

    Either may be left out. What the gateway's keys leave unsaid is as that kind is installed.
    """

    service_time: Distribution | None = None
    """How long one request occupies a worker of whatever lies in front. Absent: nothing does."""
    per_kib: Duration = Field(default=0.0, alias="perKiB")
    """Added to `serviceTime` for each KiB of a request's `load.bodySize`."""
    workers: PositiveCount = Field(default=1, le=limits.CORES)
    """Requests that it handles at once."""
    kind: GatewayKind | None = None
    """The gateway. Absent: none."""
    replicas: PositiveCount = Field(default=1, le=limits.REPLICAS, json_schema_extra=DERIVED)
    """Gateways that are ready at the start; exactly that many unless `hpa` is stated too. Absent: the HPA's
    minimum."""
    hpa: GatewayHpa | None = None
    """Scales the gateway on CPU. Absent: the kind's own, unless `replicas` is stated."""
    spread: Literal["connection", "random", "round-robin", "even", "first"] = "connection"
    """How clients reach the gateways, as in `proxy.spread`. A Service chooses for each `connection`."""
    cpu: GatewayCpu = GatewayCpu()
    """CPU of one gateway. Its `request` and `limit` are the kind's own unless stated."""
    memory: GatewayMemory = GatewayMemory()
    """Memory of one gateway."""
    max_connections: Count = Field(default=0, json_schema_extra=DERIVED)
    """Connections from one gateway for one function; requests wait past it. 0: no limit. Absent: 1024 for
    Kourier, and no limit for Istio."""
    max_pending_requests: Count = Field(default=0, json_schema_extra=DERIVED)
    """Requests that may wait so before the gateway answers 503. 0 and absent: as for `maxConnections`."""
    max_requests: Count = Field(default=0, json_schema_extra=DERIVED)
    """Requests sent on at once before the gateway answers 503. 0 and absent: as for `maxConnections`."""

    @model_validator(mode="after")
    def _has_a_service_time(self) -> Self:
        fields = type(self).model_fields
        is_used = any(getattr(self, name) != fields[name].default for name in ("workers", "per_kib"))
        if self.service_time is None and is_used:
            raise SettingError("serviceTime", "this key is missing, and workers and perKiB need it; add it")
        return self

    def unused(self) -> dict[str, str]:
        return {} if self.kind else self.gateway_keys("there is no gateway; write kind: kourier or istio")

    @staticmethod
    def gateway_keys(reason: str) -> dict[str, str]:
        keys = "replicas hpa spread cpu memory maxConnections maxPendingRequests maxRequests"
        return dict.fromkeys([*keys.split(), "startTime", "termination", "rollout"], reason)
