"""Calibrates synthetic systems with no `fit` keys, and counts how often the answer is right or says so.

    python benchmarks/calibration_structures.py [TRIALS]

Each trial takes one of the systems below at a random speed, tests it with 2, 16 and 64 clients and 2% of
noise, and predicts three other loads. The search has the first three structures, and lacks the others.
"""

import sys
from statistics import fmean, median

import numpy as np

from sim.fitting.calibration import fit
from sim.fitting.observations.comparison import compare
from sim.loader import apply, from_mapping
from sim.runner import Run, Runner

SYSTEM = {
    "model": "go-proxy",
    "proxy": {"transport": {"maxIdleConnsPerHost": 512}},
    "function": {"pods": 1},
    "load": {"clients": 1, "duration": "10s", "warmup": "2s"},
    "replications": 3,
}
METRICS = ("goodput", "p50_ms", "p95_ms", "p99_ms")


def varying(seconds, sigma=0.4):
    return {"lognormal": {"mean": f"{seconds:.6f}s", "sigma": sigma}}


def systems(cost):
    """Each has a capacity of about 1 / cost, and its limit in the pod."""
    waits = {"function.serviceTime": varying(8 * cost)}

    def computes(server, **cpu):
        return waits | {
            "function.server": server,
            "function.cpu": {"cores": 1, "perRequest": varying(cost)} | cpu,
        }

    stalls = [{"at": "1s", "stall": "pods", "duration": "60ms", "every": "1s"}]
    processes = {"kind": "gunicorn-threads", "processes": 3, "threads": 4}
    return {
        "a pool of workers": waits | {"function.workers": 8},
        "an event loop": computes("node"),
        "threads": computes("threads"),
        "lacking: a CPU limit": computes("go", cores=2, limit=0.5, perRequest=varying(cost / 2)),
        "lacking: a stall each second": computes("threads") | {"events": stalls},
        "lacking: three processes": computes(processes, cores=2, perRequest=varying(2 * cost)),
    }


def trial(number, runner):
    random = np.random.default_rng(number)
    cost = random.uniform(0.001, 0.003)
    known = list(systems(cost).items())
    name, truth = known[number % len(known)]
    fitted_loads = [{"load.clients": clients} for clients in (2, 16, 64)]
    checks = [{"load.clients": 200}, *({"load.rate": round(part / cost)} for part in (0.5, 0.75))]
    loads, real = fitted_loads + checks, apply(from_mapping(SYSTEM), truth | {"seed": 1000 + number})
    measurements = [
        {
            "set": load,
            "use": "fit" if load in fitted_loads else "check",
            "values": {each: outcome.metrics[each] * np.exp(0.02 * random.normal()) for each in METRICS},
        }
        for load, outcome in zip(
            loads, runner.outcomes([Run(apply(real, load)) for load in loads]), strict=True
        )
    ]
    fitted = fit(from_mapping(SYSTEM | {"measurements": measurements}), runner, advise=False)
    figures = [each for each in compare(fitted.experiment, runner) if each.figure.measurement.use == "check"]
    is_kept = any(each.kept and each.bottleneck.startswith("pod-") for each in fitted.structures)
    return name, is_kept, [each for each in figures if each.figure.is_telling]


def main(trials=12):
    with Runner() as runner:
        results = [trial(number, runner) for number in range(int(trials))]
    print(f"{'':30}limit placed  median error  interval held  high / low")
    for name in dict.fromkeys(name for name, _, _ in results):
        placed = [is_kept for other, is_kept, _ in results if other == name]
        figures = [each for other, _, own in results if other == name for each in own]
        error = median(abs(each.error) for each in figures)
        width = median(each.interval[1] / each.interval[0] for each in figures)
        held = fmean(each.held for each in figures)
        print(f"{name:30}{sum(placed):7} of {len(placed)}{error:14.1%}{held:15.0%}{width:12.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
