"""Whatever the settings and faults, no request, slot, pool pod or place on a node is lost."""

import json
import os
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from platforms.fission.fission_support import set_up
from support import assert_conserved, experiment, let_settle
from theory.test_conservation import AT, EVENT, FUNCTION, LOAD, PROXY, SET_UP, ms, possible, section, varying

from sim.compiled import why_interpreted
from sim.platforms.fission.control.poolmgr import Poolmgr
from sim.simulation import Simulation, simulate

FLAG = st.booleans()
FISSION = section(
    {
        "router": section(
            {"untapLeak": FLAG, "singlePod": st.sampled_from([False, False, False, True])},
            roundTrip=section(timeout=ms(1, 50), maxRetries=st.integers(1, 6)),
            endpointSliceCache=section(
                mode=FLAG,
                endpointLB=FLAG,
                publicationLag=varying(0, 300),
                quarantineTTL=ms(0, 500),
                strikes=st.integers(1, 3),
            ),
            rpc=section(
                time=varying(0, 20), cpu=varying(0, 3), retries=st.integers(0, 4), backoff=ms(0, 200)
            ),
            sharedTransport=FLAG,
            svcAddressMaxRetries=st.integers(1, 3),
            svcAddressUpdateTimeout=ms(1, 900),
            svcAddressTTL=ms(1, 900),
            refusalDropsAddress=FLAG,
        ),
        "executor": section(
            {"startTime": ms(0, 700), "objectReaperInterval": st.sampled_from(["500ms", "5s"])},
            cacheTime=varying(0, 5),
            maxPendingSpecializations=st.integers(0, 3),
            specializationConcurrency=st.integers(0, 2),
            podReadyTimeout=ms(1, 900),
            enqueueDelay=ms(0, 100),
            readinessDelay=ms(0, 900),
            firstPoll=ms(10, 500),
            cpuGate=FLAG,
            kubeClient=section(qps=st.sampled_from([0.01, 20]), burst=st.integers(1, 4)),
            backgroundWrites=FLAG,
            adoptExistingResources=FLAG,
            provisionedConcurrency=st.just({"enabled": True}),
        ),
    }
)
OWN = section(
    {"executor": st.sampled_from(["poolmgr", "poolmgr", "poolmgr", "newdeploy"])},
    functionTimeout=ms(20, 2000),
    streaming=section(idleTimeoutSeconds=st.just(1), maxDurationSeconds=st.integers(0, 2)),
    idletimeout=ms(100, 2000),
    requestsPerPod=st.integers(1, 4),
    concurrency=st.integers(3, 6),
    retainPods=st.integers(0, 2),
    onceOnly=st.sampled_from([False, False, True]),
    # Only in a window, or a provisioner that is starved of API calls never comes to rest.
    provisionedConcurrency=st.integers(0, 3).map(
        lambda target: {"windows": [{"start": "0s", "duration": "1m", "target": target}]}
    ),
    specializationTime=varying(0, 400),
    poolsize=st.integers(1, 3),
    minScale=st.integers(0, 2),
    **{"concurrency-enforcement": st.just("strict")},
)
EXECUTOR_EVENT = st.one_of(
    section({**AT, "restart": st.just("executor")}),
    section({**AT, "kill": st.just("executor")}, replace=FLAG),
    section({**AT, "stall": st.just("executor"), "duration": ms(1, 900)}),
)


def assert_nothing_is_left(subject):
    simulation = Simulation(subject)
    outcome = simulation.run()
    let_settle(simulation, 1200)
    platform, nodes = simulation._platform, simulation._world.nodes
    host, pools = platform.host, platform.host.pools.values()
    assert host.specializing == 0
    for pool in pools:
        assert pool.starting == 0
        assert pool.ready + pool.pending == pool.size
        assert len(pool._queue.items) == pool.ready
        assert not (pool.waiters and pool.ready)
    for manager in (manager for manager in host.managers if isinstance(manager, Poolmgr)):
        cache, settings = manager.cache, manager.recipe.settings
        assert all(
            pod in manager.fleet.ready.values() for pod, cached in cache.pods.items() if cached.is_valid
        )
        assert cache.active == sum(cached.active for cached in cache.pods.values())
        assert cache.pending == 0 or manager.recipe.pool.ready == 0
        if host.executor.is_up:
            assert all(cached.active == cached.lost for cached in cache.pods.values())
        if not settings.once_only and host.executor.life == 0:
            assert outcome.metrics["pods_peak"] <= settings.concurrency * len(host.managers)
    placed = platform.functions.census.size.level + sum(pool.ready for pool in pools)
    assert nodes.room + placed == subject.cluster.max_pods


@settings(max_examples=120)
@given(SET_UP, PROXY, FUNCTION, LOAD, FISSION, OWN, st.lists(EVENT | EXECUTOR_EVENT, max_size=5))
def test_everything_is_accounted_for(common, proxy, function, load, fission, own, events):
    sections = common | {
        "platform": "fission",
        "fission": fission,
        "proxy": proxy | {"balancing": "random", "releaseOnDisconnect": True},
        "function": function | {"fission": own, "protocol": "http1"},
        "load": load,
        "cluster": {"maxPods": 40} | common.get("cluster", {}),
    }
    subject = experiment(**sections, events=possible(sections, events))
    assert_conserved(subject)
    assert_nothing_is_left(subject)


def stormy_outcomes():
    settings = {
        "proxy.replicas": 2,
        "function.serviceTime": {"exponential": "30ms"},
        "function.workers": 1,
        "function.backlog": 2,
        "fission.router.rpc.time": {"exponential": "1ms"},
        "events": [
            {"at": "4s", "kill": "pods"},
            {"at": "6s", "restart": "proxy"},
            {"at": "8s", "kill": "executor"},
        ],
    }
    load = {"rate": 100, "duration": "20s", "timeout": "5s"}
    subjects = [
        set_up(release, load, settings, executor=executor, requestsPerPod=4, concurrency=9)
        for release in ("1.10", "1.25", "1.27", "main")
        for executor in ("poolmgr", "newdeploy")
    ]
    return json.dumps([asdict(simulate(subject, timeline=True)) for subject in subjects])


@pytest.mark.skipif(bool(why_interpreted()), reason="there is no compiled engine to compare with")
def test_compiled_and_interpreted_runs_are_identical():
    tests = Path(__file__).parents[2]
    paths = os.pathsep.join(map(str, (tests, tests.parent)))
    script = "from platforms.fission.test_properties import stormy_outcomes; print(stormy_outcomes())"
    environment = os.environ | {"ROUTERSIM_ENGINE": "interpreted", "PYTHONPATH": paths}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, check=True)
    assert json.loads(done.stdout) == json.loads(stormy_outcomes())
