"""An experiment as its manifests have it, without whatever was laid over them."""

from collections.abc import Iterator

from sim.loader.keys.dotted import for_each_name, narrower, overlap
from sim.loader.merge.assignments import PRESENT, Assignment
from sim.loader.merge.draft import Draft, names_of
from sim.loader.merge.provenance import Provenance, provenance_of
from sim.loader.merge.validation import validate
from sim.loader.yaml.document import Steps
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment


def as_deployed(experiment: Experiment) -> Experiment:
    """A copy in which every key that a manifest covers has the manifest's value, or upstream's default."""
    draft = Draft(experiment)
    draft.merge(provenance_of(experiment).deployed)
    try:
        return validate(draft, Provenance())
    except InputError:  # the manifests' values do not go with the rest
        return experiment


def overridden_keys(experiment: Experiment) -> Iterator[tuple[Steps, Assignment]]:
    """Each key that a manifest covers and that the experiment or an override sets, with that assignment."""
    provenance, names = provenance_of(experiment), names_of(experiment)
    covered = dict.fromkeys(item.steps for item in provenance.deployed if item.value is not PRESENT)
    for item in provenance.history if covered else ():
        source = item.place.source
        if item.value is PRESENT or source.is_model or source.is_manifest:
            continue
        common = (narrower(item.steps, key) for key in covered if overlap(item.steps, key))
        for steps in dict.fromkeys(each for key in common for each in for_each_name(key, names)):
            if provenance.winner(steps) is item:
                yield steps, item
