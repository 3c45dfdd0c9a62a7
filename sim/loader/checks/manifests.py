"""Where an experiment and its manifests disagree, so that neither hides the other in silence."""

from collections.abc import Iterator

from sim.loader.checks.questions import as_written
from sim.loader.keys.dotted import EVERY, dotted
from sim.loader.merge.deployed import as_deployed, overridden_keys
from sim.loader.merge.manifests import sections
from sim.loader.merge.overrides import value_at
from sim.loader.merge.provenance import provenance_of
from sim.schema.experiment import Experiment
from sim.schema.function import Function


def manifest_warnings(experiment: Experiment) -> Iterator[str]:
    provenance = provenance_of(experiment)
    if not provenance.manifests:
        return
    yield from provenance.manifests.doubts()
    yield from _hidden_values(experiment)
    functions = {function.name: function for function in experiment.functions}
    named = {str(prefix[1]): section for prefix, section in sections(provenance.manifests) if prefix}
    for name, section in named.items():
        function = functions.get(name)
        if function and function.start_time.mean < section.probe_delay:
            problem = f"this is under the {section.probe_delay:g}s that its probe waits before the first try"
            yield str(provenance.error(("function", name, "startTime"), problem))
    if EVERY not in named and (others := [name for name in functions if name not in named]):
        problem = (
            f"no manifest describes {', '.join(others[:5])}, which is simulated as the model or file has it"
        )
        yield str(provenance.error(("manifests",), problem))


def _hidden_values(experiment: Experiment) -> Iterator[str]:
    provenance = provenance_of(experiment)
    written = [
        (steps, item) for steps, item in overridden_keys(experiment) if item.place.source is provenance.source
    ]
    deployed = as_deployed(experiment) if written else experiment
    for steps, item in written:
        if (value := value_at(deployed, steps)) != value_at(experiment, steps):
            theirs = "leave it unset" if value is None else f"give {as_written(value)}"
            problem = f"this overrides the manifests, which {theirs}; remove the key to follow them"
            yield str(item.place.error(problem, dotted(item.steps)))


def _has_cost(function: Function) -> bool:
    return "service_time" in function.model_fields_set or "per_request" in function.cpu.model_fields_set


def missing_service_times(variant: Experiment) -> Iterator[str]:
    """A function that only a manifest knows would answer at once, and pass any threshold.

    Raises InputError if other functions have a service time, as when one was added or renamed.
    """
    provenance = provenance_of(variant)
    missing = [function.name for function in variant.functions if not _has_cost(function)]
    if provenance.manifests and missing:
        key = variant.key_of(next(f for f in variant.functions if f.name == missing[0]), "serviceTime")
        problem = f"nothing says how long {missing[0]} takes; set {key}, or calibrate a model with it"
        if len(missing) < len(variant.functions):
            raise provenance.error(("manifests",), problem)
        yield str(provenance.error(("manifests",), problem))
