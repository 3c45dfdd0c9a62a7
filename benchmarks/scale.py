"""Cost per request and peak memory at the usual size and at ten times that.

Usage: scale.py [MODEL]... [--only WORD], for the sizes with that word in their name.
"""

from argparse import ArgumentParser
from statistics import fmean

from turns import in_turns

ROUNDS = 3
PLATFORMS = {
    "go-proxy": lambda pods: {},
    "fission-main": lambda pods: {
        "fission": {"requestsPerPod": 100_000, "concurrency": 5000, "idletimeout": "48h"}
    },
    "knative-1.23": lambda pods: {
        "knative": {"min-scale": pods, "max-scale": pods, "target-burst-capacity": -1}
    },
}


def set_up(model, load, functions=1, pods=20, replicas=3, **function):
    return {
        "model": model,
        "network": {"clientRtt": "0.3ms", "podRtt": "0.1ms"},
        "proxy": {
            "replicas": replicas,
            "hpa": None,
            "cpu": {"cores": 8, "limit": None, "perRequest": "50us"},
            "memory": {"limit": None},
            "transport": {"maxIdleConns": 0, "maxIdleConnsPerHost": 10_000},
        },
        "function": {
            "count": functions,
            "pods": pods,
            "serviceTime": {"exponential": "50ms"},
            **PLATFORMS[model](pods),
            **function,
        },
        "load": load,
    }


def cases(model, times):
    steady = {"rate": 5000, "duration": "400s"}
    day = [[f"{minute}m", 20 + 10 * (minute % 7)] for minute in range(144 * times)]
    tenants = steady | {"tenants": {"spread": "zipf"}}
    autoscaled = {
        f"{1000 * times:,} {name}": set_up(model, tenants, 1000 * times, 1, knative=keys)
        for name, keys in (("autoscaled", {}), ("bypassed", {"target-burst-capacity": 0}))
    }
    return {
        f"{1000 * times:,} functions": set_up(model, tenants, 1000 * times, 1),
        **(autoscaled if model.startswith("knative") else {}),
        f"{200 * times:,} pods": set_up(model, steady, pods=200 * times),
        f"{3 * times} replicas": set_up(model, steady, replicas=3 * times),
        f"{3000 * times:,} clients": set_up(
            model, {"clients": 3000 * times, "thinkTime": "500ms", "requests": 2_000_000}
        ),
        f"{100_000 * times:,} queued": set_up(
            model, {"clients": 100_000 * times, "requests": 200_000 * times}, workers=50, serviceTime="1ms"
        ),
        f"{2.4 * times:g} h trace": set_up(model, {"trace": {"points": day}}),
    }


def compare(model, name, usual, large):
    results = in_turns((usual, large), ROUNDS)
    cost, large_cost = (fmean(cost for cost, _ in runs) for runs in results)
    memory, large_memory = (max(memory for _, memory in runs) for runs in results)
    print(
        f"{model:<14}{name:<20}{cost:>8.2f}{large_cost:>8.2f}{large_cost / cost:>7.2f}"
        f"{memory:>8.0f}{large_memory:>8.0f}",
        flush=True,
    )


def main(models, word=""):
    print(f"{'model':<14}{'at ten times':<20}{'us a request':>16}{'ratio':>7}{'peak MiB':>16}")
    for model in models:
        for usual, (name, large) in zip(cases(model, 1).values(), cases(model, 10).items(), strict=True):
            if word in name:
                compare(model, name, usual, large)


if __name__ == "__main__":
    parser = ArgumentParser()
    parser.add_argument("models", nargs="*", default=list(PLATFORMS))
    parser.add_argument("--only", default="")
    arguments = parser.parse_args()
    main(arguments.models, arguments.only)
