"""Times the whole of `sim calibrate`: three keys against 12 tests of 20 s at about 1,000 requests a second.

python benchmarks/calibration_time.py [MODEL] [JOBS]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean

from sim.loader import apply, from_mapping
from sim.simulation import simulate

MEAN, SIGMA = "function.serviceTime.lognormal.mean", "function.serviceTime.lognormal.sigma"
TRUTH = {MEAN: "40ms", SIGMA: 0.3, "proxy.cpu.perRequest": "700us"}
BOUNDS = {MEAN: ["5ms", "200ms"], SIGMA: [0.05, 1.5], "proxy.cpu.perRequest": ["50us", "5ms"]}
CLIENTS = (15, 20, 25, 30, 35, 40, 45, 50, 55, 60, 80, 100)
PLATFORMS = {
    "go": {"proxy.transport.maxIdleConnsPerHost": 100},
    "knative": {"function.knative": {"min-scale": 4, "max-scale": 4, "target-burst-capacity": -1}},
    "fission": {"function.fission": {"requestsPerPod": 100}, "proxy.replicas": 1},
}


def experiment(model):
    system = {
        "model": model,
        "proxy": {"cpu": {"cores": 1, "perRequest": "200us"}},
        "function": {"pods": 4, "serviceTime": {"lognormal": {"mean": "20ms", "sigma": 0.6}}},
        "load": {"clients": 1, "duration": "20s", "warmup": "2s"},
    }
    measurements = []
    for clients in CLIENTS:
        settings = PLATFORMS[model.partition("-")[0]] | {"load.clients": clients}
        metrics = simulate(apply(from_mapping(system), TRUTH | settings | {"seed": 1000 + clients})).metrics
        values = {name: metrics[name] for name in ("rps", "p50_ms", "p99_ms")}
        measurements.append({"set": settings, "values": values})
    return system | {"measurements": measurements, "fit": BOUNDS}


def main(model="go-proxy", jobs="2"):
    document = experiment(model)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "experiment.json")
        file.write_text(json.dumps(document))
        words = ["calibrate", file, "-o", Path(folder, "model.yaml"), "--json", "--jobs", jobs]
        started = time.perf_counter()
        output = subprocess.run([sys.executable, "-m", "sim", *words], stdout=subprocess.PIPE, check=True)
        elapsed = time.perf_counter() - started
    fit, used = json.loads(output.stdout), os.times()
    rate = fmean(each["values"]["rps"] for each in document["measurements"])
    print(f"{model}: {len(CLIENTS)} measurements at {rate:,.0f} requests a second, {fit['runs']:,} runs")
    print(f"{elapsed:.1f} s with {jobs} jobs; {used.children_user + used.children_system:.1f} s of CPU")
    for key, entry in fit["values"].items():
        print(f"{key}: {entry['value']} ({entry['low']} to {entry['high']}); the truth is {TRUTH[key]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
