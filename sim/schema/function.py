"""A function and its pods."""

import math
from typing import Self

from pydantic import Field, field_validator, model_validator

from sim.schema import limits
from sim.schema.base import DERIVED, Count, Number, PositiveCount, PositiveDuration, Protocol, Settings, Share
from sim.schema.batch import Batch
from sim.schema.calls import Call
from sim.schema.distribution import INSTANT, Distribution, fixed
from sim.schema.errors import SettingError
from sim.schema.kubernetes import Cpu, Workload
from sim.schema.platforms.fission import FissionFunction
from sim.schema.platforms.knative import KnativeRevision
from sim.schema.server import AppServer
from sim.schema.units import Bytes, Duration, format_memory

_Z_OF_A_MILLION = 4.75


class PodMemory(Settings):
    request: Bytes | None = None
    """The container's memory request, which a plan pays for. Absent: `limit`."""
    limit: Bytes | None = Field(default=None, gt=0)
    """Past this the container is killed, and restarts. Absent: none."""
    base: Bytes = 0.0
    """Memory that the container uses with no request."""
    per_request: Bytes = 0.0
    """Memory for each request that it holds: a sidecar all of the pod's, an application those in service."""

    @property
    def is_used(self) -> bool:
        return bool(self.base or self.per_request)

    @model_validator(mode="after")
    def _can_start(self) -> Self:
        if self.limit and self.base > self.limit:
            problem = f"the container could never start; write at least its base, {format_memory(self.base)}"
            raise SettingError("limit", problem)
        return self


class FunctionCpu(Cpu):
    inbound_share: Share = Field(default=1.0, json_schema_extra=DERIVED)
    """The part of `perRequest` paid before `serviceTime`; the rest writes the response. Absent: 0.95 with a
    `server`, and otherwise 1."""


class Sidecar(Settings):
    """A proxy in each pod, such as Knative's queue-proxy."""

    cpu: Cpu = Cpu()
    """Its CPU, paid once for each request before the application sees it."""
    memory: PodMemory = PodMemory()
    """Its memory."""
    start_time: Distribution = fixed("1s")
    """From its restart, after it ran out of memory, until the pod is ready again."""


class StreamedResponse(Settings):
    """A response that is written in chunks, such as a language model's tokens."""

    chunks: PositiveCount
    """The chunks that follow the first byte; with `sigma`, their mean number."""
    sigma: Number = Field(default=0.0, ge=0, le=3)
    """The standard deviation of the logarithm of that number."""
    per_chunk: PositiveDuration
    """The time that a chunk takes, apart from `perActive`."""
    per_active: Duration = 0.0
    """Added to each chunk's time for each stream that is open in the pod, its own included."""

    def seconds(self, open_streams: float = 1) -> float:
        """The mean time from the first byte to the last, with this many streams open in the pod."""
        return self.chunks * (self.per_chunk + self.per_active * open_streams)

    def longest(self, open_streams: float) -> float:
        """The time that about one stream in a million exceeds."""
        return self.seconds(open_streams) * math.exp(self.sigma * (_Z_OF_A_MILLION - self.sigma / 2))


class Function(Workload):
    name: str = Field(default="function", min_length=1)
    """Needed when there are several."""
    count: PositiveCount = Field(default=1, le=limits.FUNCTIONS)
    """Copies of this function (tenants), each with pods of its own. They are reported together."""
    pods: Count | None = Field(default=None, le=limits.PODS)
    """Pods that are ready at the start; fixed unless the platform scales them. Absent: 1 on go-proxy, and
    the platform's own minimum otherwise."""
    service_time: Distribution = INSTANT
    """Elapsed time that a request holds a worker, apart from `cpu.perRequest`."""
    overhead: Distribution = INSTANT
    """Added to each service time: the runtime's own delay, such as a sleep's overshoot."""
    stream: StreamedResponse | None = None
    """Streams the response. `serviceTime` is then the time to its first byte. Absent: one piece."""
    protocol: Protocol = Field(default="http1", json_schema_extra=DERIVED)
    """What the proxies speak to its pods; `h2c` is HTTP/2, and may be written `grpc`. Absent: `http1`, or
    `h2c` if a load calls it with that, except on Fission."""
    server: AppServer | None = None
    """The application server. Absent: an ideal one, which accepts at once and serves in arrival order."""
    workers: PositiveCount | None = None
    """Requests that the application serves at once, such as the size of its database pool. Absent: no limit
    but the `server`'s own."""
    queue: Count | None = None
    """Requests waiting for a worker before the pod answers 503. Absent: no limit."""
    cancel_queued: bool = Field(default=True, json_schema_extra=DERIVED)
    """Whether a request waiting for a worker is dropped when its caller leaves. One in service never is.
    Absent: true for the ideal server and `go`; other servers do not notice."""
    backlog: PositiveCount | None = None
    """With this many waiting to be accepted or for a worker, the pod ignores new connections, so dials hang.
    Absent: the `server`'s own, or never."""
    cpu: FunctionCpu = FunctionCpu()
    """CPU of the function's container. A request pays it while it holds a worker."""
    memory: PodMemory = PodMemory()
    """Memory of the function's container."""
    gpu: Count = Field(default=0, le=limits.CORES)
    """GPUs that each pod reserves. A plan pays for them, and `cluster.gpus` limits them."""
    sidecar: Sidecar = Sidecar()
    """A proxy in each pod, such as queue-proxy."""
    batch: Batch | None = None
    """A batcher between the sidecar and the application. Absent: none."""
    calls: tuple[Call, ...] = Field(default=(), max_length=100)
    """Other functions, called in order before `serviceTime` while the request holds its worker."""
    keep_alive_timeout: PositiveDuration | None = None
    """The pod closes a connection idle for this long; a request can cross the close. Absent: the
    `server`'s own, or never."""
    knative: KnativeRevision | None = None
    """Knative models only."""
    fission: FissionFunction | None = None
    """Fission models only."""

    @field_validator("calls", mode="before")
    @classmethod
    def _one_call_or_several(cls, value: object) -> object:
        return [value] if isinstance(value, str | dict) else value

    @property
    def stream_seconds(self) -> float:
        """The mean time from a response's first byte to its last, in an otherwise idle pod."""
        return self.stream.seconds() if self.stream else 0.0
