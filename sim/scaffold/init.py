"""A commented experiment from the manifests, reports and rate exports that a user already has."""

from dataclasses import dataclass
from pathlib import Path

from sim.importers.documents import Object
from sim.importers.manifests.draft import Draft, nested
from sim.importers.manifests.manifest import Manifest
from sim.importers.yaml_text import Commented, uncommented
from sim.platforms import plugin_for
from sim.scaffold import workload
from sim.scaffold.contents import Contents
from sim.scaffold.measurements import take
from sim.scaffold.page import page
from sim.schema.experiment import Experiment
from sim.schema.platforms import NAMES

_PLATFORM_IF_NONE = Experiment.model_fields["platform"].default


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
    remark = "assumed: no file names a platform" if platform == _PLATFORM_IF_NONE else "assumed: your release"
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
    return manifest.tool if manifest.tool in NAMES else manifest.scales_proxy_of


def _choose_model(files: list[Contents], manifests: list[Manifest]) -> tuple[str, str]:
    """That of the first function, or else of the first manifest that belongs to a platform."""
    ordered = sorted(manifests, key=lambda manifest: manifest.kind not in ("Service", "Function"))
    platform = next(filter(None, map(_platform_of, ordered)), None)
    if platform is None:
        for name in NAMES:
            if model := plugin_for(name).model_for_tools({run.tool for each in files for run in each.runs}):
                return model, name
    platform = platform or _PLATFORM_IF_NONE
    return plugin_for(platform).model_for(manifests), platform


def _add_manifests(draft: Draft, manifests: list[Manifest]) -> None:
    usable = []
    for manifest in manifests:
        if (platform := _platform_of(manifest)) not in (None, draft.platform):
            draft.ignored.append(
                f"{manifest.label}: it is for {platform}, which needs an experiment of its own"
            )
        elif platform is None and manifest.tool != "hpa":
            draft.ignored.append(f"{manifest.label}: objects of this kind are not read")
        else:
            usable.append(manifest)
    plugin_for(draft.platform).add_to_draft(draft, usable)


def _add_load(draft: Draft, files: list[Contents], folder: Path) -> Object:
    plugin = plugin_for(draft.platform)
    taken, unusable = take(files, scales=plugin.scales_from_zero)
    draft.ignored += unusable
    for one in taken:
        for key, (value, reason) in plugin.assumed_settings(one.run, one.kind).items():
            one.settings[key], one.assumed[key] = value, reason
    if not plugin.scales_from_zero:
        draft.ignored += [
            f"{one.name}: {draft.platform} has no cold starts" for one in taken if one.kind == "burst"
        ]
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
