"""Requests a second on one core, against plain SimPy, salabim and Ciw (the `bench` extra)."""

from functools import partial
from importlib.util import find_spec
from statistics import fmean

import other_simulators
import reference_model as model
from timing import best_rates

from sim.loader import apply, from_mapping
from sim.simulation import simulate

SECONDS = 200
OTHERS = {"simpy": 15, "salabim": 5, "ciw": 5}
"""Simulated seconds, so that each takes about as long."""
KNATIVE = {
    "function.knative": {
        "containerConcurrency": model.WORKERS,
        "min-scale": model.PODS,
        "max-scale": model.PODS,
        "target-burst-capacity": -1,
    },
    "proxy.cpu.limit": "1900m",
}
REAL = {"function.server": "node", "function.cpu.perRequest": "1ms", "ingress.kind": "kourier"}
"""An event loop in each pod, and a gateway in front. The other simulators have neither."""
VARIANTS = {
    "a server and a gateway": ("go-proxy", REAL),
    "Fission": ("fission-main", {"function.fission": {"requestsPerPod": 100}, "proxy.replicas": 1}),
    "Knative, with its gateway": ("knative-1.23", KNATIVE),
    "Knative, and a server": ("knative-1.23", KNATIVE | REAL),
}


def main():
    mean_ms = {}

    def other(name):
        latencies = getattr(other_simulators, f"in_{name}")(OTHERS[name])
        mean_ms[name] = 1000 * fmean(latencies)
        return len(latencies)

    def ours(name, experiment):
        metrics = simulate(experiment).metrics
        mean_ms[name] = metrics["mean_ms"]
        return metrics["requests"]

    settings = model.as_settings(SECONDS)
    experiments = {"routersim": from_mapping(settings)} | {
        f"routersim, {name}": apply(from_mapping({"model": base, **settings}), changes)
        for name, (base, changes) in VARIANTS.items()
    }
    rates = best_rates(
        {name: partial(other, name) for name in OTHERS if find_spec(name)}
        | {name: partial(ours, name, experiment) for name, experiment in experiments.items()}
    )
    print(f"{'simulator':<38}{'requests/s':>12}{'x SimPy':>9}{'mean latency':>14}")
    for name, rate in rates.items():
        print(f"{name:<38}{rate:>12,.0f}{rate / rates['simpy']:>9.1f}{mean_ms[name]:>11.1f} ms")


if __name__ == "__main__":
    main()
