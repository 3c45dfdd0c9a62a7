"""Fits synthetic measurements with known costs, and counts how often the intervals hold the truth.

    python benchmarks/calibration_coverage.py [TRIALS] [NOISE]

Each trial draws new true values, a new starting guess anywhere between the bounds, and one run of each of
five loads. NOISE is a relative error laid on every figure on top of that run's own, 0.02 by default.
The cases of calibration_structures.py follow, in which the structure is unknown or wrong.
"""

import sys
from statistics import fmean, median

import calibration_structures
import numpy as np

from sim.fitting.calibration import fit
from sim.fitting.observations.comparison import compare
from sim.loader import apply, from_mapping
from sim.runner import Run, Runner
from sim.runner.stats.fitted import as_number, as_setting

MEAN, SIGMA, CPU = (
    "function.serviceTime.lognormal.mean",
    "function.serviceTime.lognormal.sigma",
    "proxy.cpu.perRequest",
)
UNITS = {MEAN: "duration", SIGMA: "number", CPU: "duration"}
TRUTHS = {MEAN: (0.02, 0.06), SIGMA: (0.2, 0.6), CPU: (0.0007, 0.0014)}
BOUNDS = {MEAN: (0.005, 0.2), SIGMA: (0.05, 1.5), CPU: (0.00005, 0.005)}
FITTED, HELD_BACK = (4, 15, 30, 60, 120), (22, 80)
METRICS = ("rps", "p50_ms", "p99_ms")
SYSTEM = {
    "proxy": {"cpu": {"cores": 1}},
    "function": {"pods": 4, "serviceTime": {"lognormal": {"mean": "40ms", "sigma": 0.3}}},
    "load": {"clients": 1, "duration": "6s", "warmup": "1s"},
}


def drawn(random, ranges):
    return {
        key: as_setting(np.exp(random.uniform(*np.log(ends))), UNITS[key]) for key, ends in ranges.items()
    }


def trial(number, noise, runner):
    """For each key its error, whether its interval held, and its half-width; then the same of each check."""
    random = np.random.default_rng(number)
    truth = drawn(random, TRUTHS)
    real = apply(from_mapping(SYSTEM), truth)
    loads = [{"load.clients": clients} for clients in (*FITTED, *HELD_BACK)]
    runs = [Run(apply(real, load | {"seed": 1000 * (number + 1) + n})) for n, load in enumerate(loads)]
    measurements = [
        {
            "set": load,
            "use": "fit" if load["load.clients"] in FITTED else "check",
            "values": {name: outcome.metrics[name] * np.exp(noise * random.normal()) for name in METRICS},
        }
        for load, outcome in zip(loads, runner.outcomes(runs), strict=True)
    ]
    bounds = {key: [as_setting(end, UNITS[key]) for end in ends] for key, ends in BOUNDS.items()}
    experiment = from_mapping(SYSTEM | {"measurements": measurements, "fit": bounds, "seed": number})
    fitted = fit(apply(experiment, drawn(random, BOUNDS)), runner, advise=False)
    scores = {}
    for key, entry in fitted.values.items():
        true, value, low, high = (
            as_number(each, UNITS[key]) for each in (truth[key], entry.value, entry.low, entry.high)
        )
        scores[key] = abs(value / true - 1), low <= true <= high, (high - low) / 2 / value
    checks = [each for each in compare(fitted.experiment, runner) if each.figure.measurement.use == "check"]
    return scores, [(abs(c.error), c.held, (c.interval[1] - c.interval[0]) / 2 / c.simulated) for c in checks]


def main(trials=20, noise=0.02):
    with Runner() as runner:
        results = [trial(number, float(noise), runner) for number in range(int(trials))]
    rows = {key: [scores[key] for scores, _ in results] for key in UNITS}
    rows["held-back figures"] = [check for _, checks in results for check in checks]
    print(f"{'':38}median error  worst error  within 5%  interval held  median half-width")
    for name, scores in rows.items():
        errors, held, widths = zip(*scores, strict=True)
        within = fmean(error <= 0.05 for error in errors)
        print(
            f"{name:38}{median(errors):12.1%}{max(errors):13.1%}{within:11.0%}"
            f"{fmean(held):15.0%}{median(widths):19.1%}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
    print()
    calibration_structures.main()
