"""Applying a plan's patches to the manifests, and running `sim init` on them, gives what was simulated."""

import shlex
import tempfile
from dataclasses import asdict
from pathlib import Path

import manifest_objects as k8s
import pytest
from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st

from sim.loader import apply, from_mapping
from sim.planning.plan.patches import check_deployable, patches, with_implied
from sim.platforms.knative.control.rules import Rules
from sim.scaffold.contents import read_contents
from sim.scaffold.init import Model, new_experiment
from sim.schema.errors import InputError
from sim.schema.platforms.fission import FissionFunction
from sim.schema.platforms.knative import Knative
from sim.schema.revisions import traffic_at_start

KINDS = {
    "ksvc": "Service",
    "inferenceservice": "InferenceService",
    "configmap": "ConfigMap",
    "deployment": "Deployment",
    "hpa": "HorizontalPodAutoscaler",
    "knativeserving": "KnativeServing",
    "function.fission.io": "Function",
    "environment.fission.io": "Environment",
}
SIDECAR = "queue.sidecar.serving.knative.dev/"
BEHAVIOR = {"scaleUp": {"tolerance": "50m"}, "scaleDown": {"stabilizationWindowSeconds": 30}}


def some(choices, fewest=0, most=5):
    """A few of these keys, each with one of its values."""
    keys = st.lists(st.sampled_from(list(choices)), min_size=fewest, max_size=most, unique=True)
    return keys.flatmap(lambda ks: st.fixed_dictionaries({k: st.sampled_from(choices[k]) for k in ks}))


RESOURCES = some(
    {
        "requests": [{"cpu": "200m"}, {"cpu": "100m", "memory": "64Mi"}],
        "limits": [{"cpu": "1"}, {"memory": "1Gi"}],
    }
)


def resources_of(prefix):
    return {
        f"{prefix}.cpu.request": ["150 m", 0.5, "1", None],
        f"{prefix}.cpu.limit": ["400m", 2, None],
        f"{prefix}.memory.request": ["100Mi", "0.5Gi"],
        f"{prefix}.memory.limit": ["2Gi"],
    }


def hpa_of(prefix):
    return {
        f"{prefix}.hpa": [
            None,
            {"maxReplicas": 6},
            {"minReplicas": 2, "maxReplicas": 9, "cpuUtilization": 55},
        ],
        f"{prefix}.hpa.minReplicas": [1, 2],
    }


def patched(objects, patch):
    """What the patch's own command names is looked up, so a wrong name or namespace fails."""
    words, body = shlex.split(patch.file_command), k8s.as_kubectl_reads(patch.text)
    if words[1] == "apply":
        return [*objects, body]
    if words[0] == "helm":
        [target] = [each for each in objects if "kind" not in each]
        result = k8s.merge_patch(target, body)
    else:
        _, _, resource, name, _, namespace, _, form, *_ = words
        [target] = [
            each
            for each in objects
            if each.get("kind") == KINDS[resource]
            and (each["metadata"]["name"], each["metadata"]["namespace"]) == (name, namespace)
        ]
        result = (
            k8s.json_patch(target, body)
            if form == "json"
            else k8s.merge_patch(target, body, form == "strategic")
        )
    return [result if each is target else each for each in objects]


def initialised(objects, folder, model):
    path = Path(k8s.saved(folder, *objects))
    platform = from_mapping({"model": model}).platform
    new = new_experiment([read_contents(path)], path.with_name("my.yaml"), Model(model, platform, model))
    return from_mapping(new.data | {"sweep": {}}, folder)


def container(workload):
    memory = workload.memory
    return workload.cpu.request, workload.cpu.limit, memory.request, memory.limit


def scale(hpa, replicas):
    if hpa is None or hpa.min_replicas == hpa.max_replicas:
        return hpa.min_replicas if hpa else replicas
    return hpa.min_replicas, hpa.max_replicas, hpa.cpu_utilization, hpa.behavior


def of_knative(experiment, function):
    rules = Rules.of(experiment.knative, function.knative)
    cluster = experiment.knative or Knative()
    return asdict(rules) | {
        "activation_scale": max(rules.activation_scale, rules.min_scale),
        "response_start_timeout": min(rules.response_start_timeout, rules.timeout_seconds),
        "probe": cluster.probe_frequency,
        "traffic": traffic_at_start(experiment, function),
        "pod": (function.protocol, function.gpu, function.batch),
    }


def of_fission(experiment, function):
    own = function.fission or FissionFunction()
    common = own.executor, own.function_timeout, own.idletimeout, function.termination.pre_stop, own.streaming
    if own.executor == "poolmgr":
        provisioned = own.provisioned_concurrency and own.provisioned_concurrency.target
        return common, own.requests_per_pod, own.warm_pods, own.concurrency_enforcement, provisioned or 0
    fewest = 1 if own.min_scale is None else own.min_scale
    return common, fewest, max(1, fewest, own.max_scale or 0), own.cpu_target, own.hpa_behavior


def behaviour(experiment):
    """Everything that the varied keys decide, whichever of two equivalent ways it is written in."""
    proxy, gateway = experiment.proxy, experiment.gateway
    own = {"knative": of_knative, "fission": of_fission}.get(
        experiment.platform, lambda _, f: scale(f.hpa, f.pods)
    )
    return {
        "proxy": (container(proxy), proxy.cpu.cores, scale(proxy.hpa, proxy.replicas), proxy.termination),
        "gateway": gateway
        and (gateway.kind, gateway.cpu.request, gateway.cpu.limit, scale(gateway.hpa, gateway.replicas)),
        "idle": proxy.transport.max_idle_conns_per_host or 2,
        "fission": experiment.fission and experiment.fission.model_dump(),
        **{f.name: (container(f), container(f.sidecar), own(experiment, f)) for f in experiment.functions},
    }


def check_round_trip(model, objects, chosen):
    with tempfile.TemporaryDirectory() as folder:
        base = initialised(objects, folder, model)
        try:
            chosen = with_implied(base, chosen)
            winner = apply(base, chosen)
            check_deployable(base, winner, chosen)
        except InputError:
            assume(False)
        for patch in patches(base, chosen):
            assume(patch.command)
            objects = patched(objects, patch)
        assert behaviour(initialised(objects, folder, model)) == behaviour(winner)
    return objects


QUICK = settings(
    phases=[Phase.generate],  # shrinking would take minutes
    max_examples=30,
    deadline=None,
    derandomize=True,
    suppress_health_check=list(HealthCheck),
)
ANNOTATIONS = some(
    {
        "minScale": ["1", "2"],
        "min-scale": ["2"],
        "maxScale": ["10"],
        "activation-scale": ["3"],
        "window": ["30s"],
        "scaleToZeroPodRetentionPeriod": ["1m"],
        f"{SIDECAR}resourcePercentage": ["20"],
    }
)
SERVICES = st.builds(
    k8s.service,
    annotations=ANNOTATIONS,
    container=st.builds(lambda r, named: {"resources": r} | named, RESOURCES, some({"name": ["app"]})),
    revision=st.sampled_from([None, "api-v2"]),
    traffic=st.sampled_from(
        [None, [{"latestRevision": True, "percent": 10}, {"revisionName": "api-v1", "percent": 90}]]
    ),
    containerConcurrency=st.sampled_from([0, 8]),
)
ACTIVATOR = {"resources": {"requests": {"cpu": "300m"}, "limits": {"cpu": "1"}}}
KOURIER = "3scale-kourier-gateway"
INSTALLATIONS = st.sampled_from(
    [
        [
            k8s.config_map("config-autoscaler", {"stable-window": "45s"}),
            k8s.config_map("config-deployment", {"queueSidecarCPURequest": "50m"}),
            k8s.config_map("config-network", {"rolloutDuration": "30"}),
            k8s.deployment(KOURIER, "kourier-system", {"name": "kourier-gateway"}),
            k8s.hpa(KOURIER, "kourier-system", maxReplicas=10, metrics=[k8s.cpu_metric(100)]),
            k8s.deployment("activator", "knative-serving", ACTIVATOR),
            k8s.hpa("activator", "knative-serving", maxReplicas=20, metrics=[k8s.cpu_metric(100)]),
        ],
        [k8s.knative_serving()],
        [
            k8s.knative_serving(
                config={"config-autoscaler": {"min-scale": "1"}},
                resources=[{"container": "activator", "limits": {"cpu": "3"}}],
                workloads=[{"name": "webhook", "replicas": 2}, {"name": "activator", "replicas": 2}],
            )
        ],
    ]
)
KNATIVE = {
    "function.knative.min-scale": [0, 4, None],
    "function.api.knative.maxScale": [0, 20],
    "function.knative.activation-scale": [1, 2, 5],
    "function.knative.target": [2.5, 10],
    "function.knative.stable-window": ["1m30s", None],
    "function.knative.containerConcurrency": [0, 20, None],
    "function.knative.timeoutSeconds": [30, 600],
    "function.knative.progress-deadline": ["2m"],
    "function.knative.max-scale-up-rate": [5],
    "function.sidecar.cpu.limit": ["300m", None],
    "knative.containerConcurrency": [10],
    "knative.timeoutSeconds": [60, 500],
    "knative.scale-down-delay": ["5m"],
    "knative.target-utilization-percentage": [50],
    "knative.stable-window": ["20s", None],
    "knative.enable-scale-to-zero": [False],
    "knative.progress-deadline": ["90s"],
    "knative.probe-frequency": ["50ms"],
    "proxy.replicas": [1, 3, 25],
    "proxy.hpa.cpuUtilization": [60],
    "proxy.hpa.behavior": [BEHAVIOR],
    "proxy.cpu.cores": [4],
    "proxy.transport.maxIdleConnsPerHost": [500],
    **resources_of("function.api"),
    **resources_of("proxy"),
    **hpa_of("proxy"),
}


@QUICK
@given(SERVICES, INSTALLATIONS, some(KNATIVE, 1))
def test_on_knative(service, installation, chosen):
    after, *_ = check_round_trip("knative-1.23", [service, k8s.service("web"), *installation], chosen)
    template = after["spec"]["template"]
    annotations = template.get("metadata", {}).get("annotations", {})
    assert template["spec"]["containers"][0]["image"] == "example.com/api"
    assert all(isinstance(value, str) for value in annotations.values())
    assert template == service["spec"]["template"] or "name" not in template.get("metadata", {})


ROUTING = {
    "function.knative.rollout-duration": ["6m20s", None],
    "function.api.knative.traffic": [[50, 50], None],
    "function.api.knative.class": ["hpa"],
    "function.knative.initial-scale": [3],
    "function.protocol": ["h2c"],
    "function.gpu": [2],
    "knative.rollout-duration": ["2m", None],
    "ingress.replicas": [3],
    "ingress.cpu.limit": [2],
    "ingress.cpu.request": ["500m"],
    "ingress.hpa.cpuUtilization": [60],
}


@QUICK
@given(SERVICES, INSTALLATIONS, some(ROUTING, 1))
def test_of_routes_and_the_gateway(service, installation, chosen):
    check_round_trip("knative-1.23", [service, k8s.service("web"), *installation], chosen)


COMPONENTS = some(
    {
        "minReplicas": [0, 2],
        "maxReplicas": [0, 10],
        "scaleTarget": [4],
        "scaleMetric": ["rps"],
        "containerConcurrency": [8],
        "timeout": [60],
        "canaryTrafficPercent": [20],
        "batcher": [{}, {"maxBatchSize": 8, "maxLatency": 50}],
        "annotations": [{f"{k8s.AUTOSCALING}window": "20s"}, {f"{k8s.AUTOSCALING}target": "3"}],
    }
)
CONTAINERS = st.builds(
    lambda resources, is_custom: (
        {"containers": [{"name": "kserve-container", "image": "example.com/llm", "resources": resources}]}
        if is_custom
        else {"model": {"modelFormat": {"name": "huggingface"}, "resources": resources}}
    ),
    st.sampled_from([{}, {"requests": {"cpu": "500m"}}, {"limits": {"cpu": "4", "nvidia.com/gpu": "1"}}]),
    st.booleans(),
)
SHARED = some(
    {
        f"{k8s.AUTOSCALING}target": ["6"],
        f"{k8s.AUTOSCALING}initialScale": ["2"],
        f"{SIDECAR}resource-percentage": ["20"],
        "serving.knative.dev/rollout-duration": ["60s"],
    }
)
PREDICTOR = "function.llm-predictor"
KSERVE = {
    **{key: values for key, values in KNATIVE.items() if key.startswith(("function.knative", "knative."))},
    f"{PREDICTOR}.knative.min-scale": [0, 4],
    f"{PREDICTOR}.knative.max-scale": [0, 20],
    f"{PREDICTOR}.knative.target": [2.5, 10, None],
    f"{PREDICTOR}.knative.metric": ["concurrency", "rps"],
    f"{PREDICTOR}.knative.initial-scale": [4, None],
    f"{PREDICTOR}.knative.rollout-duration": ["5m", None],
    f"{PREDICTOR}.knative.timeoutSeconds": [20, 500],
    f"{PREDICTOR}.knative.traffic": [[50, 50], None],
    f"{PREDICTOR}.batch": [None, {"maxSize": 4}],
    f"{PREDICTOR}.batch.maxLatency": ["20ms"],
    f"{PREDICTOR}.gpu": [0, 2],
    f"{PREDICTOR}.protocol": ["h2c"],
    f"{PREDICTOR}.sidecar.cpu.limit": ["300m"],
    **resources_of(PREDICTOR),
}


@QUICK
@given(COMPONENTS, CONTAINERS, st.none() | COMPONENTS, SHARED, INSTALLATIONS, some(KSERVE, 1))
def test_on_kserve(predictor, serving, transformer, shared, installation, chosen):
    components = {"predictor": predictor | serving}
    if transformer is not None:
        components["transformer"] = transformer | {"containers": [{"image": "example.com/tokenizer"}]}
    model = k8s.inference_service(annotations=shared, **components)
    after, *_ = check_round_trip("knative-1.23", [model, *installation], chosen)
    for component in after["spec"].values():
        assert all(isinstance(value, str) for value in component.get("annotations", {}).values())
        assert isinstance(component.get("scaleTarget", 1), int)


STRATEGIES = st.sampled_from(
    [
        {"ExecutorType": "poolmgr", "MinScale": 0, "MaxScale": 0},
        {"ExecutorType": "newdeploy", "MinScale": 1, "MaxScale": 4, "TargetCPUPercent": 50},
        {"ExecutorType": "newdeploy", "MaxScale": 4, "hpaMetrics": [k8s.cpu_metric(50)]},
    ]
)
ROUTERS = st.sampled_from(
    [
        {"router": {"replicas": 2}},
        {"router": {"autoscaling": {"enabled": True}}, "executor": {"functionServices": {"enabled": False}}},
        {"router": {"autoscaling": {"enabled": True}, "resources": {"requests": {"cpu": "100m"}}}},
    ]
)
FISSION = {
    "function.api.fission.executor": ["poolmgr", "newdeploy"],
    "function.fission.requestsPerPod": [4],
    "function.fission.poolsize": [1, 8],
    "function.fission.idletimeout": ["5m", 30],
    "function.fission.functionTimeout": ["10s"],
    "function.fission.streaming": [{"maxDurationSeconds": 900}],
    "function.fission.minScale": [0, 3],
    "function.fission.maxScale": [None, 8],
    "function.fission.targetCPUPercent": [30, 90, 100],
    "function.fission.hpaMetricsCPUPercent": [150],
    "function.fission.hpaBehavior": [BEHAVIOR],
    "function.fission.concurrency-enforcement": ["strict"],
    "function.fission.provisionedConcurrency.target": [0, 2],
    "function.termination.preStop": ["20s"],
    "fission.router.endpointSliceCache.mode": ["on", "off"],
    "fission.router.roundTrip.timeout": ["1500us"],
    "fission.executor.objectReaperInterval": ["9s"],
    "fission.executor.maxPendingSpecializations": [0, 5],
    "proxy.replicas": [1, 3],
    "proxy.termination.preStop": ["0s", "40s"],
    "proxy.termination.drain": ["2m"],
    "proxy.transport.maxIdleConnsPerHost": [0, 64],
    **resources_of("function.api"),
    **resources_of("function"),
    **resources_of("proxy"),
    **hpa_of("proxy"),
}


@pytest.mark.parametrize("model", ["fission-1.27", "fission-main"])
@QUICK
@given(STRATEGIES, STRATEGIES, RESOURCES, RESOURCES, ROUTERS, some(FISSION, 1))
def test_on_fission(model, first, second, own, inherited, values, chosen):
    functions = [k8s.function("api", first, resources=own), k8s.function("web", second)]
    objects = check_round_trip(model, [*functions, k8s.environment(resources=inherited), values], chosen)
    for function in objects[:2]:
        strategy = function["spec"]["InvokeStrategy"]["ExecutionStrategy"]
        if strategy["ExecutorType"] == "newdeploy":
            assert strategy["MaxScale"] >= max(1, strategy.get("MinScale", 0))
            assert "provisionedConcurrency" not in function["spec"]


GO_PROXY = {
    "function.pods": [2, 5],
    "proxy.replicas": [3],
    "proxy.cpu.cores": [2],
    **resources_of("function"),
    **resources_of("proxy"),
    **hpa_of("proxy"),
    **hpa_of("function"),
}


@QUICK
@given(RESOURCES, RESOURCES, st.booleans(), some(GO_PROXY, 1))
def test_on_plain_deployments(of_proxy, of_function, has_hpa, chosen):
    objects = [
        k8s.deployment("proxy", "shop", {"resources": of_proxy}),
        k8s.deployment("api", "shop", {"name": "app", "resources": of_function}, replicas=3),
        *[k8s.hpa("api", "shop", maxReplicas=8)] * has_hpa,
    ]
    check_round_trip("go-proxy", objects, chosen)
