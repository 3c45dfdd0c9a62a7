"""Turns an InferenceService into one function for each component, named as its Knative Service is."""

from sim.importers.documents import Object, list_at, object_at
from sim.importers.manifests.draft import Draft, Reader, Section
from sim.importers.manifests.manifest import Manifest, typed
from sim.importers.manifests.servers import option_of
from sim.importers.manifests.workloads import add_container
from sim.platforms.knative.kserve.manifests import CONFIG_MAP, FIELD_OF, KIND, SIMULATED, container_of
from sim.platforms.knative.revision_drafting import add_revision

DEFAULT_RESOURCES = {"cpu.request": "1", "cpu.limit": "1", "memory.request": "2Gi", "memory.limit": "2Gi"}
"""What KServe's webhook, and the serving runtimes that it ships, give a container that states none."""

_ON_KNATIVE = ("Knative", "Serverless")
_BATCH_SIZE, _BATCH_LATENCY_MS = 32, 5000
_PREDICTOR_TIMEOUT_S = 600
_MODEL_LOAD_S, _MODEL_LOAD_ON_GPU_S = 30, 120


def is_simulated(draft: Draft, manifest: Manifest, manifests: list[Manifest]) -> bool:
    """Whether an InferenceService runs on Knative. If not, the draft warns of it."""
    modes = [each.settings.get("defaultDeploymentMode") for each in manifests if each.name == CONFIG_MAP]
    mode = manifest.settings.get("deploymentMode") or next(filter(None, reversed(modes)), _ON_KNATIVE[0])
    if mode not in _ON_KNATIVE:
        problem = f"it is left out, because in the mode {mode} it runs without Knative"
        draft.warn(manifest, f"{problem}; list the Deployment and HPA that KServe makes of it")
    elif "predictor" not in manifest.settings:
        draft.warn(manifest, "it is left out, because it has no spec.predictor")
    return mode in _ON_KNATIVE and "predictor" in manifest.settings


def add_functions(draft: Draft, manifest: Manifest) -> dict[str, Section]:
    """An empty function for each component, the one that clients call first."""
    components = (each for each in SIMULATED if each in manifest.settings)
    return {each: draft.add_function(f"{manifest.name or 'model'}-{each}", manifest) for each in components}


def component_of(manifest: Manifest, function: str) -> str:
    """The component that a function of this name stands for."""
    assert manifest.kind == KIND
    return "transformer" if function.startswith(f"{manifest.name or 'model'}-transformer") else "predictor"


def add(draft: Draft, reader: Reader, functions: dict[str, Section]) -> None:
    reader.drop("deploymentMode")
    for name, function in functions.items():
        spec = object_at(reader.manifest.document, "spec", name)
        _, container = container_of(spec)
        _add_component(draft, reader, function, f"{name}.")
        _add_canary(reader, function, f"{name}.canaryTrafficPercent")
        _add_batcher(reader, function, name)
        pod = {"containers": [container, *(c for c in list_at(spec, "containers") if c is not container)]}
        add_container(draft, function, reader.manifest, pod, container)
        if name == "transformer":
            function.state("calls", [_call(functions["predictor"], container)], reader.manifest)
        else:
            function.model_load = _MODEL_LOAD_ON_GPU_S if function.get("gpu") else _MODEL_LOAD_S


def _add_component(draft: Draft, reader: Reader, function: Section, prefix: str) -> None:
    """createKnativeService in reconcilers/knative/ksvc_reconciler.go."""
    manifest, left = reader.manifest, reader.left
    for key, amount in DEFAULT_RESOURCES.items():
        function.state(key, amount, manifest)
    left.setdefault(f"{prefix}minReplicas", 1)
    left.setdefault(f"{prefix}class", "kpa")
    if left.get(f"{prefix}maxReplicas") == 0:
        reader.drop(f"{prefix}maxReplicas")
    if left.get(f"{prefix}initial-scale") == 0 and not draft.system.get("knative.allow-zero-initial-scale"):
        reason = "KServe drops 0 unless config-autoscaler has allow-zero-initial-scale; list that ConfigMap"
        reader.refuse(reason, f"{prefix}initial-scale")
    renamed = {key: field for key, field in FIELD_OF.items() if prefix + field in left}
    for key in renamed.keys() & {"metric", "target"}:
        reader.skip(f"{renamed[key]} overrides it", prefix + key)
    add_revision(draft, reader, function, prefix, renamed)
    if timeout := function.get("knative.timeoutSeconds"):
        function.state("knative.responseStartTimeoutSeconds", timeout, manifest)
    stated = function.parsed()
    for resource, amounts in (("CPU", stated.cpu), ("memory", stated.memory)):
        if amounts.request > amounts.limit:
            problem = f"KServe's default {resource} request or limit puts the request above the limit"
            draft.warn(manifest, f"{problem}, which Kubernetes rejects; state both")


def _add_canary(reader: Reader, function: Section, name: str) -> None:
    function.cover(reader.manifest, ["knative.traffic"])
    percent = reader.left.get(name)
    if not isinstance(percent, int) or not 0 <= percent <= 100:
        reader.refuse("not accepted (write a whole number from 0 to 100)", name)
    elif percent < 100:
        reader.move(name, function, "knative.traffic", [100 - percent, percent])
    reader.drop(name)


def _add_batcher(reader: Reader, function: Section, component: str) -> None:
    if "batcher" not in reader.settings[component]:
        function.cover(reader.manifest, ["batch"])
        return
    size, latency = (f"{component}.batcher.{name}" for name in ("maxBatchSize", "maxLatency"))
    for name, default in ((size, _BATCH_SIZE), (latency, _BATCH_LATENCY_MS)):
        reader.left[name] = reader.left.get(name) or default
    reader.move(size, function, "batch.maxSize")
    reader.move(latency, function, "batch.maxLatency", f"{reader.left[latency]}ms")


def _call(predictor: Section, container: Object) -> Object:
    """The flags of KServe's Python model server, whose HTTP client retries only a failure to connect."""
    timeout, retries = (
        typed(option_of(container, f"--predictor_request_{flag}")) for flag in ("timeout_seconds", "retries")
    )
    seconds = timeout if isinstance(timeout, int) and timeout > 0 else _PREDICTOR_TIMEOUT_S
    call: Object = {"function": predictor.get("name"), "timeout": f"{seconds}s"}
    if isinstance(retries, int) and 0 < retries < 1000:
        call["retries"] = {"attempts": 1 + retries, "causes": ["connection"]}
    return call
