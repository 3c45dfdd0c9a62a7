"""Every request ends exactly once and no slot leaks, whatever the revision and the faults."""

from hypothesis import given, settings
from hypothesis import strategies as st
from support import assert_conserved, experiment
from theory.test_conservation import GATEWAY, PROTOCOL, ms, possible, section, stream


def one_of(*choices):
    return st.sampled_from(choices)


REVISION = section(
    {
        "containerConcurrency": one_of(0, 1, 2, 5),
        "targetBurstCapacity": one_of(-1, 0, 2, 211),
        "timeoutSeconds": one_of(1, 3, 20),
        "window": st.just("6s"),
        "maxScale": one_of(3, 7),
    },
    responseStartTimeoutSeconds=one_of(0, 1),
    idleTimeoutSeconds=one_of(1, 2),
    minScale=st.integers(0, 3),
    initialScale=st.integers(0, 3),
    metric=st.just("rps"),
    target=one_of(1, 8),
    scaleDownDelay=st.just("3s"),
    scaleToZeroGracePeriod=st.just("1s"),
    activatorCapacity=one_of(1, 5),
)
KNATIVE = section(
    {"activator": one_of("current", "current", "july-2019")},
    routing=st.just("cluster-ip"),
    slicing=st.just("shared"),
    probeCache=st.just(True),
    probeTime=ms(0, 20),
    probeCpu=ms(0, 3),
    ingressBalancing=one_of("round-robin", "two-choices", "least-in-flight", "service"),
    modeSwitchDelay=ms(0, 1500),
)
LIFE = {"startTime": ms(0, 3000), "termination": section(preStop=ms(0, 900), drain=ms(0, 900))}
PROXY = section(
    {
        "replicas": st.integers(1, 4),
        "cpu": section(perRequest=ms(0, 4), perDial=ms(0, 3), limit=st.just("100m")),
    },
    spread=one_of("random", "connection", "even", "first"),
    transport=section(
        maxConnsPerHost=st.integers(0, 3), dialTime=ms(0, 120), disableKeepAlives=st.booleans()
    ),
    memory=st.just({"limit": "40Ki", "perRequest": "1Ki"}),
    maxRequests=st.integers(1, 30),
    releaseOnDisconnect=st.booleans(),
    **LIFE,
)
FUNCTION = section(
    {"serviceTime": section({"exponential": ms(1, 600)}), "knative": REVISION},
    protocol=PROTOCOL,
    stream=stream(1500),
    pods=st.integers(0, 5),
    count=st.integers(1, 3),
    workers=st.integers(1, 3),
    queue=st.integers(0, 4),
    backlog=st.integers(1, 4),
    sidecar=section({"cpu": section({"perRequest": ms(0, 3)})}),
    **LIFE,
)
CLIENT = {"timeout": ms(20, 2000), "method": st.just("POST"), "retries": st.just({"attempts": 2})}
LOAD = st.one_of(
    section({"clients": st.integers(1, 15), "thinkTime": ms(50, 300), "duration": st.just("12s")}, **CLIENT),
    section({"rate": st.integers(0, 40), "duration": st.just("12s")}, gracefulStop=ms(0, 900), **CLIENT),
    section({"burst": st.integers(1, 80), "start": ms(0, 12_000)}, **CLIENT),
)
AT, TARGET = {"at": ms(0, 12_000)}, one_of("proxy", "pods", "ingress")
EVENT = st.one_of(
    section({**AT, "restart": TARGET}),
    section({**AT, "stop": TARGET}, replace=st.booleans(), count=st.integers(1, 3)),
    section({**AT, "kill": TARGET}, replace=st.booleans(), count=st.integers(1, 3)),
    section({**AT, "kill": st.just("pods"), "silent": st.just(True)}),
    section({**AT, "disconnect": st.just("pods")}),
    section({**AT, "stall": TARGET, "duration": ms(1, 3000)}),
    section({**AT, "scale": TARGET, "to": st.integers(0, 5)}),
)
SET_UP = section(
    {
        "platform": st.just("knative"),
        "knative": KNATIVE,
        "proxy": PROXY,
        "function": FUNCTION,
        "load": LOAD,
        "network": section(clientRtt=ms(0, 5), podRtt=ms(0, 5)),
        "events": st.lists(EVENT, max_size=5),
        "seed": st.integers(0, 99),
    },
    ingress=GATEWAY,
    cluster=section(endpointLag=ms(0, 900), maxPods=st.integers(1, 6)),
)


@settings(max_examples=300)
@given(SET_UP)
def test_requests_and_slots_are_conserved(set_up):
    outcome = assert_conserved(experiment(**set_up | {"events": possible(set_up, set_up["events"])}))
    assert 0 <= (outcome.metrics["proxy_mode_ratio"] or 0) <= 1 + 1e-9
