"""Fitted values that an experiment overrides, so that a calibration is never lost in silence."""

from collections.abc import Iterator

from sim.loader.checks.questions import as_written
from sim.loader.keys.dotted import dotted, narrower, overlap
from sim.loader.merge.assignments import PRESENT, Assignment
from sim.loader.merge.catalog import fitted_keys
from sim.loader.merge.layers import known_steps, stack_models
from sim.loader.merge.overrides import value_at
from sim.loader.merge.provenance import Provenance, provenance_of
from sim.loader.merge.validation import validate
from sim.loader.yaml.document import Steps
from sim.loader.yaml.sources import SourceFile
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment


class LostFits:
    """Finds them at any of an experiment's points or measurements."""

    def __init__(self) -> None:
        self._models: dict[tuple[str | None, ...], tuple[Experiment | None, list[Steps]]] = {}
        self._warnings: dict[tuple[Steps, str | None], str] = {}

    def see(self, variant: Experiment) -> None:
        provenance = provenance_of(variant)
        model, fitted = self._model(provenance.chain)
        for key in fitted:
            for steps, item in _overrides(key, provenance):
                was = value_at(model, key) if model else None
                if model and value_at(variant, (*steps[:2], *key[2:])) == was:
                    continue
                problem = "this overrides the model's fitted value" + (f", {as_written(was)}" if was else "")
                if item.place.steps[:1] == item.steps[:1]:
                    problem += "; to use that, remove this key, or mark its line `# assumed`"
                warning = str(item.place.error(problem, dotted(steps)))
                self._warnings.setdefault((steps, item.place.source.name), warning)

    def warnings(self) -> list[str]:
        return list(self._warnings.values())

    def _model(self, chain: tuple[SourceFile, ...]) -> tuple[Experiment | None, list[Steps]]:
        """The model alone, if it is complete without the experiment, and its fitted keys."""
        files = tuple(source.name for source in chain)
        if files not in self._models:
            draft, _ = stack_models(chain)
            fitted = list(known_steps(fitted_keys(chain), draft))
            try:
                self._models[files] = validate(draft, Provenance()) if fitted else None, fitted
            except InputError:
                self._models[files] = None, fitted
        return self._models[files]


def _overrides(fitted: Steps, provenance: Provenance) -> Iterator[tuple[Steps, Assignment]]:
    for item in provenance.history:
        if item.value is not PRESENT and not item.place.source.is_model and overlap(item.steps, fitted):
            steps = narrower(item.steps, fitted)
            if provenance.winner(steps) is item:
                yield steps, item
