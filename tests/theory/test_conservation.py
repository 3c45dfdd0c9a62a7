"""Every request ends exactly once and nothing leaks, whatever the set-up and the faults."""

from hypothesis import given, settings
from hypothesis import strategies as st
from support import assert_conserved, experiment

from sim.schema.server import DEFAULTS


def ms(low, high):
    return st.integers(low, high).map(lambda count: f"{count}ms")


def varying(low, high):
    return ms(low, high) | st.fixed_dictionaries({"exponential": ms(max(1, low), high)})


def section(required=None, **optional):
    return st.fixed_dictionaries(required or {}, optional=optional)


def cpu(**more):
    limit = st.sampled_from(["150m", "1"])
    return section(
        {"perRequest": varying(0, 4)},
        cores=st.integers(1, 3),
        limit=limit,
        perWake=ms(0, 1),
        perKiB=ms(0, 1),
        scheduling=st.just("shared"),
        gc=st.just({"share": 0.3, "cycle": "20ms"}),
        **more,
    )


HOST = st.just("node")
LIFE = {
    "startTime": ms(0, 900),
    "termination": section(preStop=ms(0, 400), quietPeriod=ms(0, 100), drain=ms(0, 300)),
    "host": HOST,
}
PROXY = section(
    {
        "replicas": st.integers(1, 3),
        "cpu": cpu(perDial=varying(0, 3), perChunk=ms(0, 2), inboundShare=st.sampled_from([0, 0.5, 1])),
        "transport": section(
            maxIdleConns=st.integers(0, 4),
            maxIdleConnsPerHost=st.integers(-1, 4),
            maxConnsPerHost=st.integers(0, 4),
            idleConnTimeout=ms(0, 200),
            disableKeepAlives=st.booleans(),
            dialTime=varying(0, 30),
            dialTimeout=ms(5, 1500),
        ),
    },
    spread=st.sampled_from(["random", "round-robin", "two-choices", "connection", "even", "first"]),
    balancing=st.sampled_from(["random", "round-robin", "least-in-flight", "service"]),
    memory=st.just({"limit": "25Ki", "perRequest": "1Ki", "perConnection": "100"}),
    ports=section({"count": st.integers(2, 40)}, timeWait=ms(0, 900)),
    maxRequests=st.integers(1, 30),
    releaseOnDisconnect=st.booleans(),
    **LIFE,
)
GATEWAY = section(
    {"kind": st.sampled_from(["kourier", "istio"]), "replicas": st.integers(1, 2)},
    cpu=cpu(perChunk=ms(0, 1), inboundShare=st.just(0.5)),
    spread=st.just("random"),
    maxConnections=st.integers(1, 6),
    maxPendingRequests=st.integers(1, 6),
    maxRequests=st.integers(1, 8),
    serviceTime=varying(0, 3),
    startTime=ms(0, 900),
    termination=section(preStop=ms(0, 400)),
)
PROTOCOL = st.sampled_from(["http1", "h2c"])


def stream(longest_chunk):
    chunk = {"chunks": st.integers(1, 20), "perChunk": ms(1, longest_chunk)}
    return section(chunk, perActive=ms(0, 3), sigma=st.just(1))


FUNCTION = section(
    {"serviceTime": varying(0, 80), "pods": st.integers(0, 3)},
    count=st.integers(1, 3),
    workers=st.integers(1, 3),
    queue=st.integers(0, 4),
    backlog=st.integers(1, 4),
    cancelQueued=st.booleans(),
    keepAliveTimeout=ms(1, 100),
    server=section(
        {"kind": st.sampled_from(list(DEFAULTS))}, processes=st.integers(1, 3), threads=st.integers(1, 3)
    ),
    protocol=PROTOCOL,
    stream=stream(20),
    cpu=cpu(),
    sidecar=section({"cpu": cpu()}),
    **LIFE,
)
CLIENT = {
    "timeout": ms(5, 400),
    "keepAlive": st.booleans(),
    "method": st.just("POST"),
    "protocol": PROTOCOL,
    "connections": st.integers(1, 2),
    "bodySize": st.just("2Ki"),
    "direct": st.booleans(),
    "retries": section({"attempts": st.integers(2, 3)}, backoff=ms(0, 50), jitter=st.just(1)),
    "calls": st.integers(1, 2),
    "rateLimit": st.just("shared"),
    "cpu": cpu(),
    "host": HOST,
    "warmup": ms(0, 500),
    "requests": st.integers(1, 200),
}
STAGES = st.lists(section({"duration": ms(0, 900), "target": st.integers(0, 20)}), max_size=3)
BOUNDED = {"duration": st.just("2s"), "gracefulStop": ms(0, 2000)}
LOAD = st.one_of(
    section({"clients": st.integers(0, 15), "thinkTime": ms(5, 30), **BOUNDED}, stages=STAGES, **CLIENT),
    section({"rate": st.integers(0, 200), **BOUNDED}, stages=STAGES, maxClients=st.integers(1, 30), **CLIENT),
    section({"burst": st.integers(0, 60), "gracefulStop": ms(0, 2000)}, **CLIENT),
)
TARGET = st.sampled_from(["proxy", "pods", "ingress"])
AT = {"at": ms(0, 2000)}
EVENT = st.one_of(
    section({**AT, "restart": TARGET}),
    section({**AT, "stop": TARGET}, replace=st.booleans(), count=st.integers(1, 3)),
    section({**AT, "kill": TARGET}, replace=st.booleans(), count=st.integers(1, 3)),
    section({**AT, "kill": st.just("pods"), "silent": st.just(True)}),
    section({**AT, "disconnect": st.just("pods")}, count=st.integers(1, 3)),
    section({**AT, "stall": TARGET, "duration": ms(1, 700)}),
    section({**AT, "slow": TARGET, "factor": st.just(3)}, duration=ms(1, 700)),
    section({**AT, "scale": TARGET, "to": st.integers(0, 4)}),
)
SET_UP = section(
    {
        "proxy": PROXY,
        "function": FUNCTION,
        "load": st.lists(LOAD, min_size=1, max_size=2),
        "hosts": st.just({"node": {"cores": 2}}),
        "rateLimits": st.just({"shared": {"qps": 40, "burst": 3}}),
        "network": section(clientRtt=varying(0, 5), podRtt=varying(0, 5)),
        "seed": st.integers(0, 99),
    },
    ingress=section({"serviceTime": varying(0, 3)}) | GATEWAY,
    cluster=section(endpointLag=ms(0, 500), maxPods=st.integers(1, 6)),
)


def possible(set_up, events):
    """The events less those on a gateway that is not there."""
    has_gateway = experiment(**set_up | {"load": (), "events": ()}).gateway is not None
    return [event for event in events if has_gateway or "ingress" not in event.values()]


def check(set_up, events):
    events = possible(set_up, events)
    loads = [{"name": str(index), **load} for index, load in enumerate(set_up["load"])]
    if any(event.get("silent") for event in events):
        # Nothing else would ever take back a request that waits for a vanished pod.
        set_up = set_up | {"proxy": set_up["proxy"] | {"releaseOnDisconnect": True}}
    assert_conserved(experiment(**set_up | {"load": loads, "events": events}))


@settings(max_examples=150)
@given(SET_UP)
def test_without_faults(set_up):
    check(set_up, [])


@settings(max_examples=200)
@given(SET_UP, st.lists(EVENT, min_size=1, max_size=5))
def test_with_faults(set_up, events):
    check(set_up, events)


@settings(max_examples=25)
@given(SET_UP, st.lists(EVENT, max_size=3), st.sampled_from([None, 1, 2]))
def test_with_more_streams_than_a_connection_takes(set_up, events, connections):
    load = {"burst": 600, "protocol": "h2c", "connections": connections, "timeout": "1s"}
    check(set_up | {"load": [load], "function": set_up["function"] | {"protocol": "h2c"}}, events)
