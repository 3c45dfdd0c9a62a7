"""A commented experiment from the manifests, reports and rate exports that a user already has."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sim.files import is_stream
from sim.importers.documents import Object, at
from sim.importers.manifests.draft import ASSUMED, Draft, Section, first_few, nested
from sim.importers.manifests.manifest import Manifest
from sim.importers.manifests.workloads import start_time
from sim.importers.yaml_text import Commented, inline, uncommented
from sim.platforms import plugin_for
from sim.scaffold import history, workload
from sim.scaffold.contents import Contents
from sim.scaffold.drafting import PLAIN_PLATFORM, draft_from, platform_of
from sim.scaffold.measurements import Taken, take
from sim.scaffold.page import page
from sim.schema.errors import InputError
from sim.schema.platforms import NAMES

_FUNCTIONS_SHOWN = 2


@dataclass(frozen=True)
class Model:
    """The model that a new experiment builds on."""

    name: str
    platform: str
    release: str | None
    """The bundled release model that it is, or rests on."""
    has_own: Callable[[tuple[str, ...]], bool] | None = None
    """Whether a calibrated or hand-written model gives a value to the key at these steps."""
    fitted_rate: float = 0.0
    """The heaviest rate for each pod in the user's own calibration of it."""


@dataclass(frozen=True)
class NewExperiment:
    text: str
    data: Object
    """What `text` holds, without its comments."""
    assumed: list[str]
    """Each guess, with its key and its reason."""
    warnings: list[str]
    unused: list[str]
    found: list[str]
    """What a history holds and lacks."""
    beside: dict[Path, str]
    """The other files to write, which it refers to."""


def drafted(files: list[Contents], chosen: Model | None) -> tuple[Model, Draft]:
    """The model, and what the manifests state. Without a `chosen` model, the files decide."""
    manifests = [manifest for contents in files for manifest in contents.manifests]
    model = chosen or _choose_model(files, manifests)
    draft = draft_from(manifests, model.platform, model.release)
    if unusable := [each for each in files if each.manifests and not each.runs and not draft.manifests]:
        raise _nothing_usable(unusable[0], [*draft.warnings, *draft.ignored])
    return model, draft


def new_experiment(
    files: list[Contents], output: Path | None, chosen: Model | None = None, namespace: str | None = None
) -> NewExperiment:
    """Its paths start at `output`'s folder. `namespace` is that of the manifests that state none."""
    folder = output.parent if output else Path()
    model, draft = drafted(files, chosen)
    replay = history.replay(draft, files, output, namespace) if history.is_history(draft, files) else None
    for function in draft.functions:
        function.assume("startTime", *start_time(function))
        if function.server:
            function.assume("server", function.server.settings, function.server.reason)
    load_sections = _add_load(draft, files, folder, replay, model.fitted_rate)
    if at(uncommented(load_sections), "load", "protocol") == "h2c":  # which has no pool to tune
        for key in [key for key in draft.system.entries if key.startswith("proxy.transport.")]:
            if key not in draft.system.stated_in:
                del draft.system.entries[key]
    if model.has_own:
        _keep_model_values(draft, model.has_own)
    # A pipe cannot be read again, so what came through one is copied.
    sources = list({each.given: None for each in files if each.manifests and draft.manifests})
    is_copied = any(map(is_stream, sources))
    paths = [Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix() for path in sources]
    remark = "no file names a platform" if model.platform == PLAIN_PLATFORM else "your release"
    sections = {
        "version": 1,
        **({"name": output.stem} if output else {}),
        "model": Commented(model.name, "" if chosen else f"{ASSUMED}{remark}; `sim models` lists the others"),
        **({"manifests": paths} if paths and not is_copied else {}),
        **dict(sorted(_written(draft.system, is_copied).items(), reverse=True)),
        **_function_section(draft, is_copied, may_share=not model.has_own),
        **load_sections,
    }
    warnings = [*(warning for contents in files for warning in contents.warnings()), *draft.doubts()]
    found = replay.found if replay else []
    notes = {
        "The history:": found,
        "What the manifests stated when this was written:": [] if is_copied else list(_stated(draft)),
        "Assumed:": _guesses(sections) if draft.functions[1:] else [],
        "Left unused:": draft.unused(),
        "Warnings:": warnings,
    }
    text = page(sections, list({each.given.resolve().name: None for each in files}), notes)
    data, beside = uncommented(sections), replay.observed if replay else {}
    return NewExperiment(text, data, _guesses(sections), warnings, draft.unused(), found, beside)


def _nothing_usable(contents: Contents, reasons: list[str]) -> InputError:
    why = "; ".join(re.sub(rf"^{re.escape(str(contents.path))}:\d+: ", "", reason) for reason in reasons[:3])
    return InputError(f"nothing in this file can be used ({why})", str(contents.path))


def _choose_model(files: list[Contents], manifests: list[Manifest]) -> Model:
    platform = platform_of(manifests)
    tools = {run.tool for each in files for run in each.runs}
    for name in () if platform else NAMES:
        if model := plugin_for(name).model_for_tools(tools):
            return Model(model, name, model)
    model = plugin_for(platform or PLAIN_PLATFORM).model_for(manifests)
    return Model(model, platform or PLAIN_PLATFORM, model)


def _keep_model_values(draft: Draft, has_own: Callable[[tuple[str, ...]], bool]) -> None:
    """Takes back each guess at a value that the model has, since the experiment would override the model."""
    owners = [((), draft.system), *((("function", f.get("name") or ""), f) for f in draft.functions)]
    for prefix, section in owners:
        for key, entry in list(section.entries.items()):
            if entry.comment.startswith(ASSUMED) and has_own((*prefix, *key.split("."))):
                del section.entries[key]
        if prefix and has_own((*prefix, "serviceTime")):  # that time holds only with the model's own server
            section.entries.pop("server", None)


def _written(section: Section, is_copied: bool) -> Object:
    """The entries that go into the file. What a manifest states stays there, where it is kept up to date."""
    return nested(
        {k: entry for k, entry in section.entries.items() if is_copied or k not in section.stated_in}
    )


def _function_section(draft: Draft, is_copied: bool, may_share: bool) -> Object:
    functions = [_written(function, is_copied) for function in draft.functions]
    unnamed = [{key: entry for key, entry in each.items() if key != "name"} for each in functions]
    if len(functions) == 1:
        return {"function": functions[0]} if functions[0] else {}
    if may_share and not is_copied and all(each == unnamed[0] for each in unnamed):
        return {"function": Commented(unnamed[0], f"for all {len(functions)}", inline=False)}
    is_fleet = len(functions) > _FUNCTIONS_SHOWN and not is_copied
    return {"function": [Commented(each, _remark(each)) for each in functions] if is_fleet else functions}


def _remark(function: Object) -> str:
    """The mark of a function that is written on one line."""
    return f"{ASSUMED}see the end of this file" if _guesses(function) else ""


def _stated(draft: Draft) -> Iterator[str]:
    yield from (f"{key}: {inline(draft.system.get(key))}" for key in draft.system.stated_in)
    if draft.functions[_FUNCTIONS_SHOWN:]:
        yield f"the settings of {len(draft.functions)} functions, which `sim import` shows"
        return
    for function in draft.functions:
        prefix = f"function.{function.get('name') or 'function'}" if draft.functions[1:] else "function"
        yield from (f"{prefix}.{key}: {inline(function.get(key))}" for key in function.stated_in)


def _guesses(sections: Object) -> list[str]:
    """One line for each key and reason, however many functions or measurements share them."""
    values: dict[tuple[str, str], dict[str, None]] = {}

    def visit(key: str, node: Any) -> None:
        is_guess = isinstance(node, Commented) and node.comment.startswith(ASSUMED)
        if is_guess and not (isinstance(node.value, dict) and "name" in node.value):
            reason = node.comment.removeprefix(ASSUMED)
            values.setdefault((key, reason), {})[inline(uncommented(node))] = None
        elif isinstance(node, Commented):
            visit(key, node.value)
        elif isinstance(node, dict):
            for name, item in node.items():
                visit(f"{key}.{name}".lstrip("."), item)
        elif isinstance(node, list):
            for item in node:
                visit(key, item)

    visit("", sections)
    return [f"{key} = {first_few(list(found))}: {reason}" for (key, reason), found in values.items()]


def _add_load(
    draft: Draft, files: list[Contents], folder: Path, replay: history.Replay | None, fitted_rate: float
) -> Object:
    plugin = plugin_for(draft.platform)
    taken, unusable = take(files)
    for one in taken:
        for key, (value, reason) in plugin.assumed_settings(one.run, one.kind).items():
            one.settings[key], one.assumed[key] = value, reason
    if not plugin.scales_from_zero:
        unusable += [
            f"{one.name}: {draft.platform} has no cold starts" for one in taken if one.kind == "burst"
        ]
        taken = [one for one in taken if one.kind != "burst"]
    if not taken and (reports := [each for each in files if each.runs and not each.manifests]):
        raise _nothing_usable(reports[0], unusable)
    draft.ignored += unusable
    workload.guess_costs(draft, taken)
    if replay:
        return _with_history(draft, taken, replay)
    traces = sorted((contents for contents in files if contents.rates), key=_doubt_as_traffic)
    draft.ignored += [f"{other.path.name}: only one rate export is replayed" for other in traces[1:]]
    load, sweep = (
        (workload.replay(traces[0], folder), {})
        if traces
        else workload.steady_load(draft, taken, fitted_rate)
    )
    if traces and len(draft.functions) > 1 and not taken:
        draft.warnings.append(
            f"no series of {traces[0].path.name} names a function, so each gets an equal share; "
            "export the rate by function"
        )
    if taken and len(draft.functions) > 1:
        load["function"] = Commented(
            draft.functions[0].get("name") or "function", "assumed: the one that your tests called"
        )
    workload.isolate(taken, load)
    sections = {
        "load": load,
        "sweep": sweep,
        "tested": workload.how_tested(draft, taken),
        "measurements": [one.entry() for one in taken],
        "replications": Commented(2, "a replay is long") if traces else None,
    }
    return {key: value for key, value in sections.items() if value}


def _with_history(draft: Draft, taken: list[Taken], replay: history.Replay) -> Object:
    if taken and len(replay.loads) > 1:
        raise InputError(
            "a report does not say which function it called; calibrate that function with its manifest "
            "alone, and give the model with --model"
        )
    workload.isolate(taken, {"timeout": None})
    sections = {
        "load": history.load_section(replay),
        "observed": next((path.name for path in replay.observed), None),
        "tested": workload.how_tested(draft, taken),
        "measurements": [*(one.entry() for one in taken), *replay.measurements],
        "replications": Commented(2, "a replay is long"),
    }
    return {key: value for key, value in sections.items() if value}


def _doubt_as_traffic(contents: Contents) -> tuple[bool, float]:
    """Of files that do not say what they measure, the smaller values may be cores or pods."""
    rates = contents.rates
    return (True, -rates.statistics()["mean_value"]) if rates and rates.assumed else (False, 0.0)
