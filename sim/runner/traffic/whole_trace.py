"""A trace that is cut off before its peak says nothing of whether the peak can be carried."""

from sim.runner.traffic.curves import Curve, peak_levels, with_loads
from sim.schema.experiment import Experiment
from sim.schema.load import Load


def with_whole_traces(experiment: Experiment) -> tuple[Experiment, list[str]]:
    """The experiment with its traces replayed to their ends, if cutting them would hide a peak; and why."""
    uncut = {load.name: longer for load in experiment.loads if (longer := _uncut(load))}
    if not uncut:
        return experiment, []
    loads = [uncut.get(load.name, load) for load in experiment.loads]
    pairs = zip(experiment.loads, loads, strict=True)
    peaks = [(Curve.of(old).peak, Curve.of(new).peak) for old, new in pairs if old is not new]
    peaks.append((sum(peak_levels(experiment.loads)), sum(peak_levels(loads))))
    hidden = [(kept, whole) for kept, whole in peaks if whole > 1.000001 * kept]
    if not hidden:
        return experiment, []
    kept, whole = max(hidden, key=lambda pair: pair[1])
    return with_loads(experiment, loads), [
        f"the load's duration cuts its trace off at a peak of {kept:,.6g} requests a second, where the trace "
        f"reaches {whole:,.6g}, so the whole trace was judged; to judge only a part, shorten the trace itself"
    ]


def _uncut(load: Load) -> Load | None:
    if not load.trace or not load.measured:
        return None
    is_cut = (load.duration or load.trace.length) < load.trace.length
    return load.model_copy(update={"duration": None, "requests": None}) if is_cut else None
