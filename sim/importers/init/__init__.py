"""A commented experiment from the manifests, reports and rate exports that a user already has."""

from dataclasses import dataclass
from pathlib import Path

from sim.importers.contents import Contents
from sim.importers.documents import Object
from sim.importers.init import fission, knative, workload
from sim.importers.init.draft import Draft, nested
from sim.importers.init.kubernetes import add_hpa, proxy_platform
from sim.importers.init.page import page
from sim.importers.manifests import Manifest
from sim.importers.measurements import take
from sim.importers.yaml_text import Commented, uncommented

_MODELS = {"knative": "knative-1.23", "fission": "fission-1.27", "go-proxy": "go-proxy"}
_PLATFORMS = {"knative": knative, "fission": fission}
_GO_PROXY_PODS = 4


@dataclass(frozen=True)
class NewExperiment:
    text: str
    data: Object
    """What `text` holds, without its comments."""
    assumed: int
    """How many values are marked as assumed."""
    unused: list[str]


def new_experiment(
    files: list[Contents], output: Path | None, model: tuple[str, str] | None = None
) -> NewExperiment:
    """Its paths start at `output`'s folder. `model` is a name and a platform; absent, the files decide."""
    manifests = [manifest for contents in files for manifest in contents.manifests]
    name, platform = model or _choose_model(files, manifests)
    draft = Draft(platform)
    _add_manifests(draft, manifests)
    load_sections = _add_load(draft, files, output.parent if output else Path())
    remark = "assumed: no file names a platform" if platform == "go-proxy" else "assumed: your release"
    functions = [nested(function.entries) for function in draft.functions]
    sections = {
        "version": 1,
        **({"name": output.stem} if output else {}),
        "model": Commented(name, "" if model else f"{remark}; `sim models` lists the others"),
        **dict(sorted(nested(draft.system.entries).items(), reverse=True)),
        "function": functions if len(functions) > 1 else functions[0],
        **load_sections,
    }
    unused, warnings = draft.unused(), [warning for contents in files for warning in contents.warnings()]
    text = page(sections, [c.path.name for c in files], {"Left unused:": unused, "Warnings:": warnings})
    return NewExperiment(text, uncommented(sections), text.count("  # assumed: "), unused)


def _platform_of(manifest: Manifest) -> str | None:
    return manifest.tool if manifest.tool in _PLATFORMS else proxy_platform(manifest)


def _choose_model(files: list[Contents], manifests: list[Manifest]) -> tuple[str, str]:
    """That of the first function, or else of the first manifest that belongs to a platform."""
    ordered = sorted(manifests, key=lambda manifest: manifest.kind not in ("Service", "Function"))
    platform = next(filter(None, map(_platform_of, ordered)), None)
    if platform is None and any(
        run.tool == "fission-benchmark" for contents in files for run in contents.runs
    ):
        return "fission-main", "fission"
    platform = platform or "go-proxy"
    return (platform == "fission" and fission.model_for(manifests)) or _MODELS[platform], platform


def _add_manifests(draft: Draft, manifests: list[Manifest]) -> None:
    if draft.platform in _PLATFORMS:
        _PLATFORMS[draft.platform].add(draft, [m for m in manifests if m.tool == draft.platform])
    for manifest in manifests:
        if (platform := _platform_of(manifest)) not in (None, draft.platform):
            draft.ignored.append(
                f"{manifest.label}: it is for {platform}, which needs an experiment of its own"
            )
        elif manifest.tool == "hpa":
            add_hpa(draft, manifest)
        elif platform is None:
            draft.ignored.append(f"{manifest.label}: objects of this kind are not read")
    if not draft.functions:
        draft.add_function(None)
    if draft.platform == "go-proxy":
        draft.system.assume("proxy.transport.maxIdleConns", 1000, "a tuned pool, like Knative's")
        draft.system.assume("proxy.transport.maxIdleConnsPerHost", 100, "Go's own default is 2")
        for function in draft.functions:
            function.assume("pods", _GO_PROXY_PODS, "add `workers: N` if a pod serves only so many at once")


def _add_load(draft: Draft, files: list[Contents], folder: Path) -> Object:
    taken, unusable = take(files, scales=draft.platform != "go-proxy")
    draft.ignored += unusable
    if draft.platform == "fission":
        workload.set_up_fission_benchmark(taken)
    elif draft.platform == "go-proxy":
        draft.ignored += [f"{one.name}: go-proxy has no cold starts" for one in taken if one.kind == "burst"]
        taken = [one for one in taken if one.kind != "burst"]
    fit = workload.guess_costs(draft, taken)
    traces = [contents for contents in files if contents.rates]
    draft.ignored += [f"{other.path.name}: only the first rate export is replayed" for other in traces[1:]]
    load, sweep = (workload.replay(traces[0], folder), {}) if traces else workload.steady_load(draft, taken)
    if taken and len(draft.functions) > 1:
        load["function"] = Commented(
            draft.functions[0].get("name") or "function", "assumed: the one that your tests called"
        )
    workload.isolate(taken, load)
    sections = {
        "load": load,
        "sweep": sweep,
        "measurements": [one.entry() for one in taken],
        "fit": fit,
        "replications": Commented(2, "a replay is long") if traces else None,
    }
    return {key: value for key, value in sections.items() if value}
