"""What `sim calibrate` finds: the document that `--json` prints."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, Self

from pydantic import Field, JsonValue

from sim.fitting.observations.comparison import Compared
from sim.fitting.observations.figures import worth_fitting
from sim.fitting.solver.solution import NextTest, TriedStructure
from sim.schema.calibration import CalibratedValue, Calibration, Family, LoadMeasure
from sim.schema.result import Record

if TYPE_CHECKING:
    from sim.fitting.calibration import Fit


class ComparedFigure(Record):
    """One recorded figure beside its simulation."""

    measurement: str
    settings: dict[str, JsonValue]
    metric: str
    relative: bool
    """Whether it is a ratio to another test's."""
    recorded: float
    simulated: float | None
    error: float | None
    predicted_low: float | None
    predicted_high: float | None
    held: bool | None
    """Whether the predicted interval holds the recorded value."""
    extrapolates: bool
    use: Literal["fit", "check", "not fitted"]

    @classmethod
    def of(cls, compared: Compared) -> Self:
        figure, measurement = compared.figure, compared.figure.measurement
        low, high = compared.interval or (None, None)
        left_out = measurement.values.keys() - worth_fitting(measurement).values.keys()
        is_left_out = measurement.use == "fit" and figure.metric in left_out
        return cls(
            measurement=figure.label,
            settings=measurement.set,
            metric=figure.metric,
            relative=figure.baseline is not None,
            recorded=figure.recorded,
            simulated=compared.simulated,
            error=compared.error,
            predicted_low=low,
            predicted_high=high,
            held=compared.held,
            extrapolates=compared.extrapolates,
            use="not fitted" if is_left_out else measurement.use,
        )


class Calibrated(Record):
    version: Literal[1] = 1
    name: str
    model: str | None = None
    """The file that the model was written to."""
    values: dict[str, CalibratedValue]
    range: dict[LoadMeasure, tuple[float, float]]
    residuals: dict[Family, float]
    figures: list[ComparedFigure] = Field(default_factory=list)
    refitted: bool = False
    """Whether some checks joined the fit once they had been predicted."""
    next_test: NextTest | None = None
    structures: list[TriedStructure] = Field(default_factory=list)
    """Each one that was tried, the chosen first."""
    knee_error: float | None = None
    reproduces: bool = True
    doubts: list[str] = Field(default_factory=list)
    """Why it does not reproduce its tests."""
    warnings: list[str] = Field(default_factory=list)
    """The doubts come first."""
    runs: int = 0
    command: str = ""

    @classmethod
    def of(cls, name: str, calibration: Calibration) -> Self:
        """As much as a model file keeps."""
        return cls(
            name=name,
            values={key: each for key, each in calibration.values.items() if each.origin == "fitted"},
            range=calibration.range,
            residuals=calibration.residuals,
            knee_error=calibration.knee_error,
            reproduces=not calibration.doubts,
            doubts=list(calibration.doubts),
            warnings=list(calibration.doubts),
        )


def calibrated(fit: "Fit", compared: Sequence[Compared]) -> Calibrated:
    return Calibrated.of(fit.experiment.name, fit.experiment.calibration or Calibration()).model_copy(
        update={
            "values": fit.values,
            "figures": list(map(ComparedFigure.of, compared)),
            "refitted": bool(fit.held_back),
            "next_test": fit.next_test,
            "structures": fit.structures,
            "warnings": [*fit.doubts, *fit.warnings],
            "runs": fit.runs,
        }
    )
