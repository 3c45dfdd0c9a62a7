"""Manifests give the settings that upstream would run with, and a word about whatever it would ignore."""

import os
import shlex
from pathlib import Path

import manifest_objects as k8s
import pytest

from sim.importers.manifests.servers import guess_server
from sim.loader import load, origin, setting, warnings_of

SIDECAR = "queue.sidecar.serving.knative.dev/"
HPA_CLASS, ISTIO = "hpa.autoscaling.knative.dev", "istio.ingress.networking.knative.dev"
ROLLOUT = "serving.knative.dev/rollout-duration"
NEWDEPLOY = {"ExecutorType": "newdeploy", "MaxScale": 5}
LIMITED = {"resources": {"limits": {"cpu": "200m", "memory": "1Gi"}}}


@pytest.fixture
def init(sim):
    """The experiment that `sim init` writes for some objects or a text, and what it says on the terminal."""

    def write(*objects, options=()):
        if isinstance(objects[0], str):
            Path("manifests.yaml").write_text(objects[0])
        else:
            k8s.saved(".", *objects)
        status, _, said = sim("init", "manifests.yaml", "-o", "my.yaml", "--force", *options)
        assert status == 0, said
        return load("my.yaml"), said

    return write


def misplaced(*path):
    service = node = k8s.service()
    for step in path:
        node = node.setdefault(step, {})
    node["autoscaling.knative.dev/target"] = "1"
    return service


def stated(value):
    return (
        {key: each for key, each in value.items() if each is not None} if isinstance(value, dict) else value
    )


def activator(**variables):
    env = [{"name": name, "value": value} for name, value in variables.items()]
    return k8s.deployment("activator", container={"env": env, **LIMITED}, replicas=2)


OPERATOR = k8s.knative_serving(
    workloads=[
        {
            "name": "activator",
            "replicas": 3,
            "env": [{"container": "activator", "envVars": [{"name": "GOMAXPROCS", "value": "8"}]}],
        }
    ],
    config={"autoscaler": {"min-scale": "2"}},
)
CASES = {
    "the hyphenated spelling wins": (
        [k8s.service(annotations={"min-scale": "6", "minScale": "1"})],
        {"function.knative.min-scale": 6},
        "ignores autoscaling.knative.dev/minScale",
    ),
    "annotations that do not exist": (
        [k8s.service(annotations={"activationScale": "8", "stable-window": "10s", "max-scale-up-rate": "2"})],
        {"function.knative": None},
        "write autoscaling.knative.dev/window",
    ),
    "a misspelt prefix": (
        [k8s.service(annotations={"autoscalling.knative.dev/min-scale": "2"})],
        {"function.knative": None},
        "write autoscaling.knative.dev/min-scale",
    ),
    "keys that the ConfigMap does not have": (
        [k8s.config_map("config-autoscaler", {"target": "5", "maxScale": "9", "container-concurrency": "7"})],
        {"knative": None},
        "target, maxScale, container-concurrency: Knative does not read",
    ),
    "annotations beside metadata": ([misplaced("spec", "template", "annotations")], {}, "ignores target"),
    "annotations as labels": ([misplaced("spec", "template", "metadata", "labels")], {}, "ignores target"),
    "annotations on the Service": ([misplaced("metadata", "annotations")], {}, "rejects target"),
    "a misspelt field": (
        [k8s.service(containerConcurency=1)],
        {},
        "write spec.template.spec.containerConcurrency",
    ),
    "a field in the container": ([k8s.service(container={"timeoutSeconds": 5})], {}, "is no field"),
    "the progress deadline": (
        [k8s.service(annotations={"serving.knative.dev/progress-deadline": "30s"})],
        {"function.knative.progress-deadline": "30s"},
        "",
    ),
    "queue-proxy's share, within its bounds": (
        [k8s.service(annotations={f"{SIDECAR}resourcePercentage": "20"}, container=LIMITED)],
        {
            "function.sidecar.cpu.limit": "40m",
            "function.sidecar.cpu.request": "25m",
            "function.cpu.request": "200m",
        },
        "",
    ),
    "queue-proxy's annotation over the ConfigMap's legacy key": (
        [
            k8s.service(annotations={f"{SIDECAR}cpu-resource-request": "70m"}),
            k8s.config_map(
                "config-deployment", {"queueSidecarCPULimit": "200m", "queueSidecarCPURequest": "5m"}
            ),
        ],
        {"function.sidecar.cpu.limit": "200m", "function.sidecar.cpu.request": "70m"},
        "",
    ),
    "the activator's variables, with its HPA still installed": (
        [activator(GOMAXPROCS="8", MAX_IDLE_PROXY_CONNS_PER_HOST="500")],
        {"proxy.cpu.cores": 8, "proxy.transport.maxIdleConnsPerHost": 500, "proxy.hpa.maxReplicas": 20},
        "",
    ),
    "the operator": (
        [OPERATOR, k8s.config_map("config-autoscaler", {"min-scale": "1"})],
        {
            "proxy.hpa.minReplicas": 3,
            "proxy.hpa.maxReplicas": 22,
            "proxy.cpu.cores": 8,
            "knative.min-scale": 2,
        },
        "",
    ),
    "the three timeouts, HTTP/2 and the first pods": (
        [
            k8s.service(
                annotations={"initial-scale": "4"},
                container={"ports": [{"name": "h2c", "containerPort": 8080}], **LIMITED},
                timeoutSeconds=600,
                responseStartTimeoutSeconds=10,
                idleTimeoutSeconds=20,
            )
        ],
        {
            "function.protocol": "h2c",
            "function.memory.limit": "1Gi",
            "function.knative": {
                "initial-scale": 4,
                "timeoutSeconds": 600,
                "responseStartTimeoutSeconds": 10,
                "idleTimeoutSeconds": 20,
            },
        },
        "",
    ),
    "the HPA class": (
        [k8s.service(annotations={"class": HPA_CLASS, "metric": "cpu", "target": "60"}, container=LIMITED)],
        {"function.knative": {"class": "hpa", "metric": "cpu", "target": 60}},
        "assumed: function.cpu.perRequest",
    ),
    "the HPA class as the cluster's default": (
        [k8s.config_map("config-autoscaler", {"pod-autoscaler-class": HPA_CLASS})],
        {"knative.class": "hpa"},
        "assumed: function.cpu.request",
    ),
    "the HPA class on a custom metric": (
        [k8s.service(annotations={"class": HPA_CLASS, "metric": "lag", "target": "9"}, container=LIMITED)],
        {"function.knative": {"class": "hpa"}},
        "a custom metric is not simulated",
    ),
    "the HPA class with no request": (
        [k8s.service(annotations={"class": HPA_CLASS, "min-scale": "2"})],
        {"function.knative.max-scale": 2},
        "it never scales",
    ),
    "a split, with the latest revision last": (
        [
            k8s.service(
                traffic=[{"latestRevision": True, "percent": 10}, {"revisionName": "a", "percent": 90}]
            )
        ],
        {"function.knative.traffic": [90, 10]},
        "spec.traffic names a",
    ),
    "a rollout's duration, on the Service and in the ConfigMap": (
        [
            k8s.annotated(k8s.service(), {ROLLOUT: "380s"}),
            k8s.config_map("config-network", {"rollout-duration": "90"}),
        ],
        {"function.knative.rollout-duration": "380s", "knative.rollout-duration": "90s"},
        "",
    ),
    "a rollout's duration in the template": (
        [k8s.service(annotations={ROLLOUT: "380s"})],
        {"function.knative": None},
        "move it to metadata.annotations",
    ),
    "the cluster's ingress": (
        [k8s.config_map("config-network", {"ingress.class": ISTIO})],
        {"ingress.kind": "istio", "ingress.maxRequests": 0},
        "",
    ),
    "a Service's ingress over the cluster's": (
        [
            k8s.annotated(k8s.service(), {"networking.knative.dev/ingress-class": ISTIO}),
            k8s.config_map("config-network", {"ingress-class": "kourier.ingress.networking.knative.dev"}),
        ],
        {"ingress.kind": "istio"},
        "",
    ),
    "another ingress": (
        [k8s.config_map("config-network", {"ingress-class": "contour.ingress.networking.knative.dev"})],
        {"ingress.kind": "kourier"},
        "Kourier stands in",
    ),
    "the operator's ingress": (
        [k8s.knative_serving(ingress={"istio": {"enabled": True}, "kourier": {"enabled": False}})],
        {"ingress.kind": "istio"},
        "",
    ),
    "the operator's replicas for all": (
        [k8s.knative_serving(**{"high-availability": {"replicas": 3}})],
        {"ingress.hpa.minReplicas": 3, "ingress.hpa.maxReplicas": 12},
        "",
    ),
    "a gateway's Deployment and HPA": (
        [
            k8s.service(),
            k8s.deployment("istio-ingressgateway", container=LIMITED),
            k8s.hpa("istio-ingressgateway", minReplicas=2, maxReplicas=7),
        ],
        {"ingress.kind": "istio", "ingress.cpu.limit": "200m", "ingress.replicas": 2},
        "",
    ),
    "an InferenceService's fields": (
        [
            k8s.inference_service(
                predictor={
                    "maxReplicas": 6,
                    "scaleTarget": 2,
                    "containerConcurrency": 4,
                    "timeout": 600,
                    "canaryTrafficPercent": 20,
                    "batcher": {"maxLatency": 500},
                    "model": {"resources": {"limits": {"cpu": "2", "nvidia.com/gpu": "1"}}},
                }
            )
        ],
        {
            "function.name": "llm-predictor",
            "function.knative": {
                "class": "kpa",
                "min-scale": 1,
                "max-scale": 6,
                "target": 2,
                "containerConcurrency": 4,
                "timeoutSeconds": 600,
                "responseStartTimeoutSeconds": 600,
                "traffic": [80, 20],
            },
            "function.batch.maxSize": 32,
            "function.batch.maxLatency": "500ms",
            "function.gpu": 1,
            "function.cpu.request": "1000m",
            "function.cpu.limit": "2000m",
            "function.memory.request": "2Gi",
        },
        "loading the model",
    ),
    "an InferenceService's annotations, under a component's own": (
        [
            k8s.inference_service(
                annotations={f"{k8s.AUTOSCALING}target": "5", f"{k8s.AUTOSCALING}min-scale": "3"},
                predictor={"minReplicas": 0, "annotations": {f"{k8s.AUTOSCALING}target": "2"}, "sklearn": {}},
                transformer={"containers": [{"image": "example.com/tokenizer"}]},
            )
        ],
        {
            "function.llm-transformer.knative.target": 5,
            "function.llm-transformer.knative.min-scale": 1,
            "function.llm-predictor.knative.target": 2,
            "function.llm-predictor.knative.min-scale": 0,
        },
        "KServe ignores the annotation min-scale",
    ),
    "a mapping in place of a value": (
        [k8s.inference_service(predictor={"model": {"resources": {"limits": {"cpu": {"cores": 2}}}}})],
        {"function.cpu.limit": "1000m"},
        "write one value",
    ),
    "a misspelt field of a component": (
        [k8s.inference_service(predictor={"minReplica": 3})],
        {"function.knative.min-scale": 1},
        "write spec.predictor.minReplicas",
    ),
    "an HPA's tolerance": (
        [k8s.hpa("activator", maxReplicas=9, behavior={"scaleUp": {"tolerance": "50m"}})],
        {"proxy.hpa.behavior.scaleUp.tolerance": 0.05, "proxy.hpa.cpuUtilization": 80},
        "",
    ),
    "the probe's delay": (
        [k8s.service(container={"readinessProbe": {"initialDelaySeconds": 20}})],
        {"function.startTime": "23s"},
        "assumed: function.startTime = 23s",
    ),
    "a limit is the router's request": (
        [{"router": {"autoscaling": {"enabled": True}, "resources": {"limits": {"cpu": "2"}}}}],
        {"proxy.cpu.request": "2000m", "proxy.hpa.maxReplicas": 3},
        "",
    ),
    "an HPA with no request never scales": (
        [{"router": {"autoscaling": {"enabled": True, "minReplicas": 2}}}],
        {"proxy.hpa": None, "proxy.cpu.request": None, "proxy.replicas": 2},
        "it never scales",
    ),
    "YAML 1.1 booleans": (
        [
            "router:\n  autoscaling: {enabled: yes}\n  resources: {requests: {cpu: 1}}\n"
            "  roundTrip: {disableKeepAlive: on}"
        ],
        {"proxy.hpa.maxReplicas": 3, "proxy.transport.disableKeepAlives": True},
        "",
    ),
    "values files merge": (
        [
            {"router": {"autoscaling": {"enabled": True}} | LIMITED},
            {"router": {"autoscaling": {"maxReplicas": 7}}},
        ],
        {"proxy.hpa.maxReplicas": 7},
        "",
    ),
    "a value of a later chart": (
        [{"imageTag": "v1.27.0", "router": {"preStopSleep": 20}}],
        {"proxy.termination.preStop": "0s"},
        "the chart of v1.27 ignores this",
    ),
    "a release from before the untap leak": (
        [{"imageTag": "v1.17.0", "router": {"replicas": 1}}, k8s.function()],
        {"model": "fission-1.25", "fission.router.untapLeak": False},
        "v1.17.0 has no model",
    ),
    "the fetcher": (
        [{"fetcher": {"resource": {"cpu": {"requests": "100m"}}}}, k8s.function()],
        {"function.sidecar.cpu.request": "100m", "function.sidecar.memory.request": "16Mi"},
        "",
    ),
    "an Environment that omits its pool size and grace period": (
        [k8s.function(), k8s.environment(poolsize=None)],
        {"function.fission.poolsize": 0, "function.termination.preStop": "0s"},
        "has no pod to specialize",
    ),
    "an Environment that is missing": ([k8s.function()], {}, "Environment node is not among the manifests"),
    "infinite functions in a container": (
        [k8s.function(), k8s.environment(allowedFunctionsPerContainer="infinite")],
        {"function.fission.poolsize": 1},
        "never reaped",
    ),
    "streaming": (
        [k8s.function(functionTimeout=60, streaming={"maxDurationSeconds": 900})],
        {"function.fission.streaming": {"idleTimeoutSeconds": 60, "maxDurationSeconds": 900}},
        "",
    ),
    "a target of 100, and no MinScale": (
        [k8s.function(strategy=NEWDEPLOY | {"TargetCPUPercent": 100}), k8s.environment(**LIMITED)],
        {
            "function.fission.targetCPUPercent": 80,
            "function.fission.minScale": 0,
            "function.cpu.request": "200m",
        },
        "ignores 100",
    ),
    "the lower of two targets": (
        [k8s.function(strategy=NEWDEPLOY | {"TargetCPUPercent": 40, "hpaMetrics": [k8s.cpu_metric(70)]})],
        {"function.fission.targetCPUPercent": 40},
        "",
    ),
    "a field in the wrong case": ([k8s.function(idleTimeout=5)], {}, "write spec.idletimeout"),
    "a misspelt kind": (
        [k8s.function(), k8s.environment() | {"kind": "environment"}],
        {},
        "mean Environment?",
    ),
    "a plain Deployment": (
        [k8s.deployment("api", container=LIMITED, replicas=3)],
        {"model": "go-proxy", "function.pods": 3, "function.memory.limit": "1Gi"},
        "",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_manifest_means_what_it_does_upstream(init, case):
    objects, expected, words = CASES[case]
    experiment, said = init(*objects)
    assert {key: stated(setting(experiment, key)) for key in expected} == expected
    assert words in said


def test_a_transformer_calls_its_predictor_and_clients_call_the_transformer(init):
    flags = ["--predictor_request_timeout_seconds=30", "--predictor_request_retries", "2"]
    components = {"predictor": {"sklearn": {}}, "transformer": {"containers": [{"args": flags}]}}
    experiment, _ = init(k8s.inference_service(**components))
    [transformer] = experiment.called_by(experiment.loads[0])
    [call] = transformer.calls
    assert (call.function, call.timeout, call.retries.attempts) == ("llm-predictor", 30, 3)


def test_a_sound_manifest_draws_no_warning(init):
    probe = {"readinessProbe": {"timeoutSeconds": 1}, "livenessProbe": {}, "ports": [{"containerPort": 80}]}
    annotations = {"minScale": "1", "client.knative.dev/user-image": "x", "run.example.com/target": "x"}
    experiment, said = init(k8s.service(annotations=annotations, container=probe | LIMITED, timeoutSeconds=9))
    assert ("warning" in said, warnings_of(experiment)) == (False, [])


def test_the_main_branch_has_its_own_grace_periods(init):
    values = {"router": {"preStopSleep": 30}}
    experiment, _ = init(values, k8s.function(), k8s.environment(), options=("--model", "fission-main"))
    assert (experiment.proxy.termination.drain, experiment.functions[0].termination.pre_stop) == (60, 90)


@pytest.mark.parametrize(
    "unusable",
    [
        k8s.inference_service(),
        k8s.inference_service(
            annotations={"serving.kserve.io/deploymentMode": "Standard"}, predictor={"a": 1}
        ),
        k8s.hpa("api", maxReplicas=3, metrics=[{"type": "External"}]),
        k8s.config_map("other", {}),
    ],
)
def test_a_file_of_which_nothing_can_be_used_is_refused(sim, unusable):
    status, out, said = sim("init", k8s.saved(".", unusable), "-o", "my.yaml")
    assert (status, out, Path("my.yaml").exists()) == (2, "", False)
    assert "manifests.yaml" in said


def test_a_guess_is_listed_as_a_default_and_a_stated_value_as_set(init):
    experiment, _ = init(k8s.service(annotations={"target": "8"}))
    origins = {key: origin(experiment, f"function.{key}") for key in ("startTime", "knative.target")}
    assert [(each.origin, each.source) for each in origins.values()] == [
        ("default", "assumed in my.yaml"),
        ("set", "manifests.yaml:1"),
    ]


def test_what_comes_through_a_pipe_is_copied(sim):
    reading, writing = os.pipe()
    os.write(writing, Path(k8s.saved(".", k8s.service(annotations={"target": "8"}))).read_bytes())
    os.close(writing)
    assert sim("init", f"/dev/fd/{reading}", "-o", "my.yaml")[0] == 0
    os.close(reading)
    assert (load("my.yaml").manifests, setting(load("my.yaml"), "function.knative.target")) == ((), 8)


@pytest.mark.parametrize(
    ("command", "environment", "image", "server"),
    [
        ("gunicorn -w 4 app:app", {}, "api", {"kind": "gunicorn-sync", "processes": 4}),
        ("gunicorn app:app", {"WEB_CONCURRENCY": "3"}, "api", {"kind": "gunicorn-sync", "processes": 3}),
        (
            "sh -c 'exec /venv/bin/gunicorn --workers=${N:-2} --threads $(T) app:app'",
            {"T": "8"},
            "api",
            {"kind": "gunicorn-threads", "processes": 2, "threads": 8},
        ),
        ("", {"GUNICORN_CMD_ARGS": "-w2 -k gthread"}, "api", {"kind": "gunicorn-threads", "processes": 2}),
        ("gunicorn -k uvicorn.workers.UvicornWorker -w 2", {}, "api", {"kind": "uvicorn", "processes": 2}),
        ("gunicorn -w $UNKNOWN", {}, "api", {"kind": "gunicorn-sync"}),
        ("python -m uvicorn main:app --workers 3", {}, "api", {"kind": "uvicorn", "processes": 3}),
        ("npm start", {"WEB_CONCURRENCY": "3"}, "api", {"kind": "node"}),
        ("java -Dserver.tomcat.threads.max=50 -jar a.jar", {}, "api", {"kind": "threads", "threads": 50}),
        ("", {}, "example.com:5000/helloworld-go:v1", {"kind": "go"}),
        ("", {}, "example.com/fission/python-env-3.13", {"kind": "threads", "threads": 1}),
        ("", {}, "example.com/fission/python-fastapi-env", {"kind": "uvicorn"}),
        ("", {}, "example.com/fission/node-env-22:1.34", {"kind": "node"}),
        ("/app --peer node --lang go", {}, "example.com/mongo-api", None),
    ],
)
def test_the_server_is_guessed_from_the_container(command, environment, image, server):
    env = [{"name": name, "value": value} for name, value in environment.items()]
    guess = guess_server({"command": shlex.split(command), "env": env, "image": image})
    assert (guess and guess.settings) == server


def test_a_guessed_server_is_marked_and_follows_its_manifest(init):
    def service(workers):
        return k8s.service(container={"args": ["gunicorn", "--workers", workers]})

    experiment, said = init(service("4"))
    assert (experiment.functions[0].server.processes, warnings_of(experiment)) == (4, [])
    assert "assumed: function.server" in said
    k8s.saved(".", service("2"))
    assert load("my.yaml").functions[0].server.processes == 2
    Path("my.yaml").write_text(Path("my.yaml").read_text().replace("# assumed", "#"))
    assert load("my.yaml").functions[0].server.processes == 4


def test_a_fission_function_gets_the_server_of_its_environment(init):
    experiment, _ = init(k8s.function(), k8s.environment(runtime={"image": "fission/go-env-1.26"}))
    assert experiment.functions[0].server.kind == "go"
