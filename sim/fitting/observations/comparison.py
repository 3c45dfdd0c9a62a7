"""Every recorded figure beside what a calibrated model says of it."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean

from sim.fitting.observations.figures import Figure, Figures
from sim.fitting.observations.load_tests import are_tested_pods_a_guess
from sim.loader import apply
from sim.runner import Progress, Run, Runner
from sim.runner.stats.prediction import Predictor, is_calibrated
from sim.runner.stats.structures import drawn_variants
from sim.schema.calibration import Measurement
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.outcome import Outcome


@dataclass(frozen=True)
class Compared:
    figure: Figure
    simulated: float | None
    interval: tuple[float, float] | None
    """Where one real run should fall, nine times in ten. None on a model that no fit wrote."""
    extrapolates: bool

    @property
    def error(self) -> float | None:
        """Relative to the recorded value."""
        recorded = self.figure.recorded
        if self.simulated is None or (self.simulated and not recorded):
            return None
        return self.simulated / recorded - 1 if recorded else 0.0

    @property
    def held(self) -> bool | None:
        """Whether the interval holds the recorded value."""
        return None if self.interval is None else self.interval[0] <= self.figure.recorded <= self.interval[1]


def _as_the_fit_found_it_tested(experiment: Experiment) -> Experiment:
    """On the pods that the likeliest structure assumes, and without the rivals that assume others."""
    calibration = experiment.calibration
    if calibration is None or not calibration.structures:
        return experiment
    tested = calibration.structures[0].tested
    if tested and are_tested_pods_a_guess(experiment):
        experiment = apply(experiment, {"tested.pods": tested.pods})
    alike = tuple(each for each in calibration.structures if each.tested == tested)
    return experiment.model_copy(update={"calibration": calibration.model_copy(update={"structures": alike})})


def compare(
    experiment: Experiment,
    runner: Runner,
    progress: Progress | None = None,
    bounded: Callable[[Measurement], bool] = lambda _: True,
) -> list[Compared]:
    """Simulates each measurement as `sim run` would, and reads the result as its tool would have.

    Only the `bounded` measurements get intervals, which take further runs.
    """
    experiment = _as_the_fit_found_it_tested(experiment)
    figures = Figures(experiment, experiment.measurements)
    calibration = experiment.calibration
    variants = [
        apply(experiment, settings).model_copy(update={"calibration": calibration})
        for settings in figures.setups
    ]
    wanted = {
        setup for each in figures.all if bounded(each.measurement) for setup in (each.setup, each.baseline)
    }
    runs = {
        (is_drawn, n, setup): Run(each, n)
        for setup, variant in enumerate(variants)
        for is_drawn, group in enumerate(
            ([variant] * variant.replications, drawn_variants(variant) if setup in wanted else [])
        )
        for n, each in enumerate(group)
    }
    slots = list(runs)
    rounds: dict[tuple[int, int], dict[int, Outcome]] = {}
    for index, outcome in runner.as_finished(list(runs.values()), progress):
        is_drawn, n, setup = slots[index]
        if not isinstance(outcome, InputError):
            rounds.setdefault((is_drawn, n), {})[setup] = outcome
    own, drawn = ([rounds[key] for key in sorted(rounds) if key[0] == kind] for kind in (0, 1))
    own_values, drawn_values = ([figures.simulated(each) for each in group] for group in (own, drawn))
    found = []
    for index, figure in enumerate(figures.all):
        values = [value for row in own_values if (value := row[index]) is not None]
        interval, extrapolates = None, False
        if values and is_calibrated(experiment) and bounded(figure.measurement):
            outcomes = [each[figure.setup] for each in own if figure.setup in each]
            predictor = Predictor(variants[figure.setup], outcomes)
            varied = [row[index] for row in drawn_values]
            interval = predictor.interval(figure.metric, values, varied, figure.baseline is not None)
            extrapolates = bool(predictor.warnings())
        found.append(Compared(figure, fmean(values) if values else None, interval, extrapolates))
    return found
