"""What the clients send."""

from typing import Literal, Self

from pydantic import Field, model_validator

from sim.schema import limits
from sim.schema.base import Count, Number, PositiveCount, PositiveDuration, Protocol, Settings, Share
from sim.schema.distribution import INSTANT, Distribution
from sim.schema.errors import SettingError
from sim.schema.kubernetes import Cpu
from sim.schema.units import Bytes, Duration

KINDS = ("clients", "rate", "trace", "burst")
"""A load is of exactly one kind, so each of these displaces an inherited other."""


class Stage(Settings):
    duration: Duration
    """How long the move takes. 0s jumps."""
    target: Number = Field(ge=0, le=limits.RATE)
    """Clients, or requests a second, at the end of the stage."""


class Trace(Settings):
    """A request rate over time. A bare path means `{file: path}`."""

    file: str | None = None
    """A Prometheus or Grafana export, or a CSV of time and rate."""
    series: str | None = None
    """The series of the file to use. Absent: their sum."""
    points: tuple[tuple[Duration, Number], ...] = ()
    """Times and rates, read from `file` or written here. Each rate holds until the next time, and the last
    for as long as the one before it."""
    scale: Number = Field(default=1.0, ge=0, le=limits.RATE)
    """Multiplies every rate."""

    @model_validator(mode="after")
    def _is_a_series(self) -> Self:
        if len(self.points) < 2:
            raise ValueError("a trace needs a file, or at least two points such as [[0s, 10], [1m, 50]]")
        times, rates = zip(*self.points, strict=True)
        if list(times) != sorted(set(times)):
            raise SettingError("points", "write the times in rising order, each once")
        if min(rates) < 0 or max(rates) * self.scale > limits.RATE:
            raise SettingError("points", f"write rates from 0 to {limits.RATE:,} a second")
        return self

    @property
    def length(self) -> float:
        return 2 * self.points[-1][0] - self.points[-2][0]


class Retries(Settings):
    attempts: PositiveCount = Field(default=1, le=1000)
    """Tries in all, the first included."""
    causes: tuple[str, ...] = ("timeout", "connection", "5xx", "429")
    """What is retried: `timeout`, `connection`, `4xx`, `5xx` or a status such as `503`."""
    backoff: Duration = 0.0
    """The wait before the first retry."""
    factor: Number = Field(default=2.0, ge=1, le=100)
    """Each wait is this many times the one before."""
    max_backoff: Duration = 60.0
    """The longest wait."""
    jitter: Share = 0.0
    """Each wait is shortened at random by up to this part; 1 is full jitter."""

    @model_validator(mode="after")
    def _known_causes(self) -> Self:
        for cause in self.causes:
            is_status = cause.isdecimal() and len(cause) == 3 and cause[0] in "45"
            if not is_status and cause not in ("timeout", "connection", "4xx", "5xx"):
                raise SettingError(
                    "causes", f"{cause!r} is no cause; write timeout, connection, 4xx, 5xx or 503"
                )
        return self


class Tenants(Settings):
    spread: Literal["even", "random", "hot", "zipf"] = "even"
    """How requests choose among functions and their copies: `even`ly in turn, at `random`, a `hot` subset,
    or by `zipf`'s law."""
    hot: Share = 0.1
    """The part of the tenants that is hot."""
    hot_share: Share = 1.0
    """The part of the requests that goes to the hot tenants."""
    exponent: Number = Field(default=1.0, ge=0, le=20)
    """Zipf's exponent: tenant k gets a share proportional to 1 / k^exponent."""
    sticky: bool = False
    """Each closed-loop client keeps to one tenant; `even` and `hot` deal them out in turn."""


class RateLimit(Settings):
    """A token bucket, full at the start. The defaults are client-go's."""

    qps: Number = Field(default=5.0, ge=1e-6, le=limits.RATE)
    """Tokens a second."""
    burst: PositiveCount = 10
    """The most tokens that it holds."""


class Load(Settings):
    name: str = Field(default="load", min_length=1)
    """Needed when there are several."""
    function: str | None = None
    """The function that it calls. Absent: all that no other function calls."""
    direct: bool = False
    """It reaches the pods in turn with no ingress and no proxy, as a load test aimed at a pod does."""
    clients: Count | None = Field(default=None, le=limits.CLIENTS)
    """A closed loop: each client sends again when it has its answer. With `stages`, the starting number."""
    rate: Number | None = Field(default=None, ge=0, le=limits.RATE)
    """An open loop: requests a second, whatever the answers. With `stages`, the starting rate."""
    trace: Trace | None = None
    """An open loop whose rate follows a recorded series."""
    burst: Count | None = Field(default=None, le=limits.CLIENTS)
    """This many requests at once, once."""
    arrivals: Literal["poisson", "even"] = "poisson"
    """Spacing in an open loop. Real traffic is nearer `poisson`; load generators are `even`."""
    stages: tuple[Stage, ...] = ()
    """Linear ramps, as in k6: of the rate if `rate` is set, and otherwise of the clients, from 1."""
    start: Duration = 0.0
    """When it begins."""
    duration: PositiveDuration | None = None
    """How long it lasts, warm-up included. Absent: until its stages, trace, burst or `requests` end."""
    warmup: Duration = 0.0
    """The leading part that is left out of the results."""
    warm_start: bool | None = None
    """Whether the system was already serving an open loop's opening rate, and has the pods for it. A
    function's own `pods` goes first. Absent: true for a trace, and false otherwise."""
    replay_whole: bool = False
    """True simulates every request of a long trace, in place of its hardest and its typical periods."""
    measured: bool = True
    """False leaves the whole load out of the totals, as for a pre-warming or background load."""
    requests: PositiveCount | None = None
    """It ends after this many requests, as with `hey -n`."""
    service_time: Distribution | None = None
    """Replaces the function's `serviceTime` for this load's requests. Absent: the function's."""
    think_time: Distribution = INSTANT
    """A closed-loop client's pause after each answer."""
    rate_per_client: Number | None = Field(default=None, ge=1e-6, le=limits.RATE)
    """`hey -q`: each client sends on the ticks of this rate, all in phase, and keeps one missed tick."""
    max_clients: PositiveCount | None = None
    """k6's `maxVUs`: an open loop drops an arrival that finds this many in flight. Absent: no limit."""
    timeout: PositiveDuration | None = None
    """The client hangs up on an attempt after this. Absent: never."""
    graceful_stop: Duration | None = None
    """How long requests in flight get when the load ends, or a ramp removes their client. k6 gives 30s.
    Absent: until none has ended for 30 s longer than the slowest legitimate request takes; a day at
    most."""
    keep_alive: bool = True
    """Whether a client keeps its connection."""
    protocol: Protocol = "http1"
    """With `h2c`, which is HTTP/2 and may be written `grpc`, its clients share connections."""
    connections: PositiveCount | None = Field(default=None, le=limits.CLIENTS)
    """The HTTP/2 connections that the clients are dealt to in turn, as in ghz; a call waits while its own is
    full. Absent: one, and another whenever all are full."""
    body_size: Bytes = Field(default=0.0, le=2**40)
    """The bytes of one request and its response together. Each hop pays its `cpu.perKiB` for them."""
    method: Literal["GET", "POST"] = "GET"
    """When a pooled upstream connection proves dead, Go replays a GET and fails a POST. A POST whose client
    has left also keeps its place in the proxy's queue."""
    retries: Retries = Retries()
    """The client's own retries."""
    calls: PositiveCount = Field(default=1, le=10_000)
    """Calls in a row that make one operation, which is reported as one request."""
    tenants: Tenants = Tenants()
    """How requests are spread over several functions or copies."""
    rate_limit: str | None = None
    """An entry of `rateLimits`. Each call waits for a token of its tenant's bucket."""
    cpu: Cpu = Cpu()
    """CPU of the load generator, paid before each call is sent."""
    host: str | None = None
    """An entry of `hosts` whose cores the generator shares. Absent: cores of its own."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        kinds = [kind for kind in KINDS if getattr(self, kind) is not None]
        if len(kinds) > 1:
            raise SettingError(
                kinds[1],
                f"both {kinds[0]} and {kinds[1]} are set; keep one "
                "(clients is a closed loop, rate and trace are open loops, burst happens once)",
            )
        if not kinds and not self.stages:
            raise ValueError("write clients (a closed loop), rate (an open loop), stages, trace or burst")
        if self.stages and self.kind in ("trace", "burst"):
            raise SettingError("stages", f"stages cannot shape a {self.kind}; use them with clients or rate")
        if self.kind == "clients" and any(s.target % 1 or s.target > limits.CLIENTS for s in self.stages):
            raise SettingError(
                "stages", f"write whole numbers of clients up to {limits.CLIENTS:,}, or set rate"
            )
        return self

    @model_validator(mode="after")
    def _ends(self) -> Self:
        length = self.length
        if length is None:
            if self.burst is None and not (self.requests and (self.clients or self.rate)):
                raise SettingError("duration", "this load never ends; write a duration such as 60s")
        elif self.warmup >= length:
            raise SettingError("warmup", "the duration includes the warm-up; write a shorter warmup")
        if self.rate and self.requests and length is None:
            length = self.requests / self.rate
        if self.start + (length or self.warmup) > limits.SIMULATED_SECONDS:
            raise SettingError("duration", "this load lasts over 31 days; write a shorter one")
        return self

    @property
    def kind(self) -> str:
        """One of `KINDS`."""
        return next((kind for kind in KINDS if getattr(self, kind) is not None), "clients")

    @property
    def starts_warm(self) -> bool:
        return self.trace is not None if self.warm_start is None else self.warm_start

    @property
    def length(self) -> float | None:
        """Seconds from its start to its end; None if it ends when its requests have."""
        if self.duration is not None:
            return self.duration
        if self.stages:
            return sum(stage.duration for stage in self.stages)
        return self.trace.length if self.trace else None
