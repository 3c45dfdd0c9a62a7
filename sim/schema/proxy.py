"""The router or activator, and the network around it."""

from typing import Literal

from pydantic import Field

from sim.schema import limits
from sim.schema.base import Count, Integer, PositiveCount, PositiveDuration, Settings, Share
from sim.schema.distribution import INSTANT, Distribution
from sim.schema.kubernetes import Cpu, Workload
from sim.schema.units import Bytes, Duration


class Network(Settings):
    client_rtt: Distribution = INSTANT
    """Round trip between client and proxy. A new client connection costs one more."""
    pod_rtt: Distribution = INSTANT
    """Round trip between proxy and pod. It passes while the proxy holds its slot and connection."""


class Ingress(Settings):
    """A bottleneck in front of the proxy, such as a port-forward or an ingress."""

    service_time: Distribution
    """How long one request occupies a worker."""
    workers: PositiveCount = Field(default=1, le=limits.CORES)
    """Requests handled at once."""
    host: str | None = None
    """An entry of `hosts` whose cores do this work. Absent: cores of its own."""


class ProxyCpu(Cpu):
    per_dial: Distribution = INSTANT
    """CPU time to open, and later close, one upstream connection."""
    per_accept: Distribution = INSTANT
    """CPU time to accept one new client connection."""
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
    spread: Literal["random", "round-robin", "connection", "even", "first"] = "random"
    """How clients reach replicas: at `random` or in `round-robin` for each request; at random for each client
    `connection`; in `even`, fixed shares; or all the `first` one, as through a port-forward."""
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
