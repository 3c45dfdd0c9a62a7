"""Conservation with revisions, batches, calls between functions, pods' memory and new nodes."""

from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from platforms.fission import test_properties as fission
from platforms.knative import test_conservation as knative
from support import assert_conserved, experiment
from theory import test_conservation as plain
from theory.test_conservation import ms, section

QUICK = settings(max_examples=40, phases=[Phase.generate])
"""Shrinking three functions' settings would take minutes."""

one_of = knative.one_of
MEMORY = section({"perRequest": st.just("1Ki"), "limit": one_of("3Ki", "12Ki", "1Mi")}, base=st.just("1Ki"))
BATCH = section(
    {"maxSize": st.integers(1, 6), "maxLatency": ms(1, 400)}, perItem=ms(0, 9), itemsPerRequest=st.just(2)
)
RETRIES = section({"attempts": st.integers(2, 3)}, backoff=ms(0, 50))
CLUSTER = section(
    {"maxPods": st.integers(1, 8)},
    gpus=st.integers(2, 5),
    nodeStartTime=ms(0, 4000),
    podsPerNode=st.integers(1, 3),
    maxNodes=st.integers(1, 12),
    endpointLag=ms(0, 900),
)
CHANGES = section(
    **{
        "function.serviceTime": ms(0, 300),
        "function.workers": st.integers(1, 3),
        "function.batch": BATCH,
        "function.memory": MEMORY,
    }
)
NAMES = ("front", "middle", "back")


@st.composite
def functions(draw, base, gpus=True):
    """Each may call those after it."""
    found = []
    for index, name in enumerate(NAMES):
        function = draw(base) | draw(section(batch=BATCH, memory=MEMORY, gpu=st.integers(0, 2 * gpus)))
        function["sidecar"] = function.get("sidecar", {}) | draw(section(memory=MEMORY, startTime=ms(0, 900)))
        if later := NAMES[index + 1 :]:
            call = section({"function": one_of(*later)}, timeout=ms(5, 900), retries=RETRIES)
            function["calls"] = draw(st.lists(call, max_size=2))
        found.append(function | {"name": name})
    return found


def deploys(latest_ms, changes=CHANGES, **more):
    event = section({"at": ms(0, latest_ms), "deploy": one_of(True, *NAMES)}, set=changes, **more)
    return st.lists(event, max_size=3)


def with_service_time(load):
    return st.tuples(load, section(serviceTime=ms(0, 300))).map(lambda parts: parts[0] | parts[1])


@QUICK
@given(
    plain.SET_UP,
    functions(plain.FUNCTION),
    with_service_time(plain.LOAD),
    CLUSTER,
    deploys(2000),
    st.lists(plain.EVENT, max_size=3),
)
def test_on_a_plain_proxy(set_up, functions, load, cluster, deploys, faults):
    set_up = set_up | {"function": functions, "load": [load, *set_up["load"][1:]], "cluster": cluster}
    plain.check(set_up, [*deploys, *(fault for fault in faults if not fault.get("silent"))])


ROUTE = section(
    **{"rollout-duration": one_of("2s", "7s"), "progress-deadline": st.just("3s")},
    traffic=one_of([90, 10], [0, 100], [50, 50, 0]),
)
HPA = st.just({"class": "hpa", "metric": "memory", "target": 1})
REVISION_CHANGES = CHANGES | section(
    **{
        "function.knative.containerConcurrency": one_of(0, 1, 4),
        "function.knative.initial-scale": one_of(0, 3),
    }
)


@QUICK
@given(
    knative.SET_UP,
    functions(knative.FUNCTION),
    st.lists(st.tuples(ROUTE, st.just({}) | st.just({}) | HPA), min_size=3, max_size=3),
    with_service_time(knative.LOAD),
    CLUSTER,
    deploys(9000, REVISION_CHANGES, percent=one_of(0, 1, 30, 100)),
    st.lists(st.tuples(st.integers(0, 4000), one_of(0, 50, 100)), max_size=2),
)
def test_on_knative(set_up, functions, more_keys, load, cluster, deploys, shifts):
    for function, (route, autoscaler) in zip(functions, more_keys, strict=True):
        function["knative"] = function["knative"] | route | autoscaler
    later = [
        {"at": f"{int(deploy['at'][:-2]) + wait}ms", "traffic": deploy["deploy"], "percent": percent}
        for deploy, (wait, percent) in zip(deploys, shifts, strict=False)
    ]
    events = [*plain.possible(set_up, set_up["events"]), *deploys, *later]
    subject = experiment(
        **set_up | {"function": functions, "load": load, "cluster": cluster, "events": events}
    )
    metrics = assert_conserved(subject, settle=900).metrics
    assert all(-1e-9 <= (metrics[name] or 0) <= 1 + 1e-9 for name in ("proxy_mode_ratio", "panic_ratio"))


@QUICK
@given(
    plain.SET_UP,
    functions(plain.FUNCTION, gpus=False),
    fission.FISSION,
    st.lists(fission.OWN, min_size=3, max_size=3),
    CLUSTER,
    deploys(2000, section(**{"function.serviceTime": ms(0, 300), "function.batch": BATCH})),
    st.lists(fission.EXECUTOR_EVENT, max_size=1),
)
def test_on_fission(set_up, functions, platform, own, cluster, deploys, faults):
    for function, keys in zip(functions, own, strict=True):
        function |= {"fission": keys | {"environment": function["name"]}, "protocol": "http1"}
    set_up = set_up | {
        "platform": "fission",
        "fission": platform | {"router": platform.get("router", {}) | {"singlePod": False}},
        "proxy": set_up["proxy"] | {"balancing": "random", "releaseOnDisconnect": True},
        "function": functions,
        "load": set_up["load"][0],
        "cluster": cluster | {"maxPods": 40 + cluster["maxPods"]},
        "events": [*deploys, *faults],
    }
    assert_conserved(experiment(**set_up), settle=1500)
