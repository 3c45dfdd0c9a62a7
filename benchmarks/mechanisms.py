"""What each mechanism costs when it is set up but never bites, against the reference model without it."""

from functools import partial

import reference_model as model
from timing import best_rates, requests_of

from sim.loader import apply, from_mapping

MECHANISMS = {
    "none": {},
    "memory limit": {"proxy.memory": {"limit": "1Gi", "perRequest": "60Ki"}},
    "client retries": {"load.retries.attempts": 3},
    "client timeout": {"load.timeout": "20s"},
    "ports": {"proxy.ports.count": 28232},
    "pod keep-alive timeout": {"function.keepAliveTimeout": "1h"},
    "token bucket": {"rateLimits.ample": {"qps": 1e6, "burst": 1000}, "load.rateLimit": "ample"},
    "a later kill": {"events": [{"at": "2h", "kill": "proxy"}]},
    "phases": {"phases": [{"name": "first", "duration": "10s"}, {"name": "second", "duration": "10s"}]},
    "CPU limit": {"proxy.cpu.limit": "1990m"},
    "pods' memory limit": {"function.memory": {"limit": "1Gi", "perRequest": "60Ki"}},
    "a later deploy": {"events": [{"at": "2h", "deploy": True}]},
    "nodes to add": {"cluster": {"maxPods": 1000, "nodeStartTime": "3m"}},
    "a load's service time": {"load.serviceTime": {"exponential": f"{model.MEAN_SERVICE}s"}},
    "body size": {"load.bodySize": "1Ki", "proxy.cpu.perKiB": "0.001us"},
    "POST": {"load.method": "POST"},
}


def main():
    plain = from_mapping(model.as_settings(60))
    runs = {name: partial(requests_of, apply(plain, changes)) for name, changes in MECHANISMS.items()}
    rates = best_rates(runs, rounds=25)
    for name, rate in rates.items():
        print(f"{name:<24}{rates['none'] / rate - 1:>+8.1%}")


if __name__ == "__main__":
    main()
