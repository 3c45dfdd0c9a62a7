"""Fits the studies again and writes their models: `python calibration/make_models.py [STUDY...]`."""

import sys

from releases import borrowed_costs, value_in_model, with_value

from sim.files import write_atomically
from sim.fitting.calibration import fit
from sim.fitting.model_file import model_text
from sim.fitting.validate.studies import find_studies, model_of
from sim.loader import load
from sim.runner import Runner


def pass_on(model):
    """Writes a calibrated model's costs into the release models that take them from it."""
    for path, key, source in list(borrowed_costs()):
        if source == model and (value := value_in_model(model, key)) != value_in_model(path.stem, key):
            write_atomically(path, with_value(path.read_text("utf-8"), key, value))


def main(names):
    with Runner() as runner:
        for path in (path for study in find_studies(names) for path in study.files):
            if (model := model_of(path)) is None:
                continue
            experiment = load(path)
            fitted = fit(experiment, runner, advise=False)
            model.parent.mkdir(exist_ok=True)
            write_atomically(model, model_text(fitted, experiment.description))
            pass_on(path.stem)
            print(f"{path.stem}: {fitted.runs:,} runs", flush=True)
            for key, entry in fitted.values.items():
                print(f"  {key}: {entry.value} ({entry.low} to {entry.high})")
            for warning in (*fitted.doubts, *fitted.warnings):
                print(f"  warning: {warning}")


if __name__ == "__main__":
    main(sys.argv[1:])
