"""A plan's settings as the patches that bring them about, and the check that upstream would accept them."""

from collections.abc import Iterator, Mapping

from pydantic import JsonValue

from sim.importers.manifests.draft import Draft
from sim.loader import apply, setting, sweep_points
from sim.loader.keys.dotted import EVERY, dotted, overlap, parse_key
from sim.loader.merge.deployed import as_deployed, overridden_keys
from sim.loader.merge.draft import names_of
from sim.loader.merge.manifests import release_name
from sim.loader.merge.overrides import value_at, value_in
from sim.loader.merge.provenance import provenance_of
from sim.loader.yaml.document import Steps
from sim.planning.plan.commands import as_patch, as_yaml
from sim.planning.results import Patch, SettingChange
from sim.platforms import plugin_for
from sim.platforms.change import Change
from sim.platforms.edits import Entry, Path
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.function import Function

Settings = Mapping[str, JsonValue]

_MOST_REASONS = 3
_NO_FIELD = "Settings with no field of their own in a manifest"


def with_implied(base: Experiment, settings: Settings) -> Settings:
    """A candidate's settings, and those without which they would not take effect once deployed."""
    manifests = _manifests(base).manifests
    implied: dict[str, JsonValue] = {}
    for key, value in settings.items():
        # An HPA would take the replicas back to its own minimum.
        owner = key.removesuffix(".replicas") if key in ("proxy.replicas", "ingress.replicas") else ""
        has_hpa = owner and getattr(apply(base, {key: 1}), owner).hpa
        if has_hpa and not any(other.startswith(f"{owner}.hpa") for other in settings):
            implied[f"{owner}.hpa.minReplicas"] = value
        implied |= plugin_for(base.platform).implied_settings(base, manifests, key, value)
    return {**settings, **{key: value for key, value in implied.items() if key not in settings}}


def check_deployable(base: Experiment, planned: Experiment, settings: Settings) -> None:
    """Raises InputError if upstream would reject the settings, or could not be made to run them."""
    if settings:
        change = _change(base, planned, list(_keys(planned, settings)))
        if reasons := [f"{key}: {reason}" for key, reason in dict.fromkeys(change.rejections)]:
            raise InputError("; ".join(reasons[:_MOST_REASONS]), key="plan.vary")


def patches(base: Experiment, settings: Settings) -> list[Patch]:
    """One patch for each object to change, in the order in which to apply them.

    They also carry whatever the experiment lays over its manifests, since that was simulated too.
    """
    base = apply(base, sweep_points(base)[0])
    planned, shared = apply(base, settings), _of_groups(base)
    deployed = as_deployed(apply(base, dict.fromkeys(shared)))
    covered = {item.steps for item in provenance_of(base).deployed}
    swept = list(_keys(base, dict.fromkeys(base.sweep)))
    overridden = [
        steps for steps, _ in overridden_keys(base) if not any(overlap(steps, key) for key in swept)
    ]
    keys = [
        steps
        for steps in dict.fromkeys(
            [*_keys(planned, settings), *overridden, *_keys(planned, shared if covered else {})]
        )
        if not _is_as_deployed(steps, deployed, planned, covered)
    ]
    change = _change(deployed, planned, keys)
    edits = [edit for edit in change.edits.values() if edit.values]
    found = [as_patch(edit, number) for number, edit in enumerate(edits, 1)]
    functions = {function.name: function for function in planned.functions}
    left = {
        planned.key_of(functions[name], key) if name else key: change.value(functions.get(name or ""), key)
        for name, own in change.keys.items()
        for key in own
        if (name, key) not in change.taken
    }
    notes = [*change.notes, *(f"{key} cannot be deployed: {reason}." for key, reason in change.rejections)]
    if left or notes:
        found.append(
            Patch(title=_NO_FIELD, text=as_yaml(left) if left else "", notes=list(dict.fromkeys(notes)))
        )
    return found


def with_upstream_name(base: Experiment, change: SettingChange) -> SettingChange:
    """The change with the field that its patch would set, if that is one field of one object."""
    settings = {change.key: change.after}
    try:
        planned = apply(base, settings)
    except InputError:  # it is valid only together with another change
        return change
    fields = [
        (edit, path, value)
        for edit in _change(base, planned, list(_keys(planned, settings))).edits.values()
        for path, value in edit.values.items()
        if isinstance(value, str | int | float)
    ]
    fields = [each for each in fields if str(each[2]) == str(change.after)] or fields
    fields = [each for each in fields if change.key.endswith(f".{each[1][-1]}")] or fields
    if len(fields) != 1:
        return change
    [(edit, path, _)] = fields
    resource = edit.title.removeprefix("Patch for ")
    return change.model_copy(update={"field": _field_name(path), "resource": resource})


def _field_name(path: Path) -> str:
    """An annotation, a ConfigMap's key or a variable by its name; any other field by its path in its spec."""
    if len(path) > 1 and isinstance(path[-2], Entry) and path[-1] == "value":
        return path[-2].value
    starts = [
        index + 1
        for index, step in enumerate(path[:-1])
        if step in ("annotations", "data", "spec") or not isinstance(step, str)
    ]
    return ".".join(map(str, path[max(starts, default=0) :]))


def _manifests(experiment: Experiment) -> Draft:
    provenance = provenance_of(experiment)
    return provenance.manifests or Draft(experiment.platform, release_name(provenance.chain))


def _keys(experiment: Experiment, settings: Settings) -> Iterator[Steps]:
    """The keys of single values, with one for each function where a key is for all."""
    names = names_of(experiment)
    for key, value in settings.items():
        if isinstance(value, dict) and value:
            yield from _keys(experiment, {f"{key}.{below}": item for below, item in value.items()})
            continue
        try:
            steps = parse_key(key, names)
        except InputError:  # a function that only another value names
            continue
        if steps[0] == "function" and steps[2:]:
            yield from (
                ("function", f.name, *steps[2:]) for f in experiment.functions if steps[1] in (EVERY, f.name)
            )
        else:
            yield from _of_its_functions(experiment, steps)


def _of_groups(experiment: Experiment) -> Settings:
    """What the experiment states for groups of functions. It lies over what their manifests say."""
    groups = plugin_for(experiment.platform).function_groups(experiment)
    sections = dict.fromkeys(".".join(group.split(".")[:2]) for group in groups)
    return {key: value for key in sections if (value := setting(experiment, key))}


def _of_its_functions(experiment: Experiment, steps: Steps) -> list[Steps]:
    """A key of a group, such as an environment's pool size, is patched as that of each function in it."""
    groups = plugin_for(experiment.platform).function_groups(experiment)
    section = ".".join(map(str, steps[:-1]))
    names = [
        name
        for group, members in groups.items()
        if group == section or (section.endswith(".*") and group.startswith(section[:-1]))
        for name in members
    ]
    return [("function", name, steps[0], steps[-1]) for name in names] or [steps]


def _is_as_deployed(steps: Steps, deployed: Experiment, planned: Experiment, covered: set[Steps]) -> bool:
    """Whether a key needs no patch, which only a manifest can show."""
    if steps[-2:] == ("cpu", "cores"):  # a number that only followed the limit is now fixed
        return False
    if steps == ("proxy", "replicas") and deployed.proxy.hpa != planned.proxy.hpa:
        return False
    spellings = [steps, (steps[0], EVERY, *steps[2:])]
    is_known = any(key[:length] in covered for key in spellings for length in range(1, len(key) + 1))
    return is_known and value_at(deployed, steps) == value_at(planned, steps)


def _change(before: Experiment, after: Experiment, keys: list[Steps]) -> Change:
    by_function: dict[str | None, list[str]] = {}
    for steps in keys:
        is_own = steps[0] == "function" and len(steps) > 2
        name = (str(steps[1]) or after.functions[0].name) if is_own else None
        by_function.setdefault(name, []).append(dotted(steps[2:] if is_own else steps))

    names = names_of(after)

    def value(function: Function | None, key: str) -> JsonValue:
        if function:
            return value_in(function, tuple(key.split(".")))
        return value_at(after, parse_key(key, names))

    change = Change(before, after, by_function, _manifests(after), value)
    plugin_for(after.platform).patch(change)
    return change
