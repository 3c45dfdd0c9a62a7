"""How long `sim capacity` and `sim plan` take on two cores, for 60 s at 1,500 requests a second.

Each is timed as a user meets it: a new process, with 5 replications. Name platforms to time only those.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sim.compiled import why_interpreted

LIMITS = {"capacity": 10, "plan": 10}
"""Seconds; twice as many on a calibrated model."""

QUESTION = {
    "load": {"rate": 1500, "duration": "60s", "warmup": "5s", "timeout": "10s"},
    "thresholds": ["p99_ms < 150", "error_ratio < 0.1%"],
    "replications": 5,
}
PROXY = {"cpu": {"perRequest": "500us", "perDial": "100us", "limit": "1000m"}}
FUNCTION = {"serviceTime": {"exponential": "20ms"}, "cpu": {"request": "250m"}}
REPLICAS = {"proxy.replicas": [1, 2, 3, 4], "proxy.cpu.limit": ["250m", "500m", "750m", "1000m", "2000m"]}

SYSTEMS = {
    "go-proxy": {
        "model": "go-proxy",
        "function": FUNCTION | {"pods": 4, "workers": 16},
        "plan": {
            "vary": REPLICAS
            | {"function.pods": [1, 2, 3, 4, 6], "proxy.transport.maxIdleConnsPerHost": [2, 100]}
        },
    },
    "fission": {
        "model": "fission-main",
        "function": FUNCTION | {"workers": 16, "fission": {"requestsPerPod": 16, "poolsize": 8}},
        "plan": {
            "vary": REPLICAS
            | {"function.fission.requestsPerPod": [2, 4, 8, 16, 32], "function.fission.poolsize": [3, 8]}
        },
    },
    "knative": {
        "model": "knative-1.23",
        "function": FUNCTION | {"knative": {"containerConcurrency": 16, "min-scale": 4}},
        "plan": {
            "vary": REPLICAS
            | {
                "function.knative.min-scale": [1, 2, 3, 4, 6],
                "function.knative.containerConcurrency": [8, 16],
            }
        },
    },
}
"""Each plan has 200 candidates."""
SYSTEMS["fission-calibrated"] = SYSTEMS["fission"] | {
    "model": "fission-kind-0002",
    "proxy": PROXY | {"replicas": 1},
    "thresholds": ["p99_ms < 200", "error_ratio < 0.1%"],  # the model's own error takes up the rest
}


def timed(command, file):
    """The answer, and the seconds of wall time and of CPU in all its processes."""

    def cpu():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    started, before = time.perf_counter(), cpu()
    done = subprocess.run(
        [sys.executable, "-m", "sim", command, file, "--json", "--jobs", "2"],
        env=os.environ | {"ROUTERSIM_CACHE": str(file.parent)},
        stdout=subprocess.PIPE,
        check=True,
    )
    return json.loads(done.stdout), time.perf_counter() - started, cpu() - before


def main():
    if reason := why_interpreted():
        raise SystemExit(f"The engine is not compiled: {reason}.")
    print("| Platform | Command | Wall s | CPU s | Limit s | Answer |\n|---|---|---|---|---|---|")
    is_late = False
    with tempfile.TemporaryDirectory() as folder:
        for platform in sys.argv[1:] or SYSTEMS:
            file = Path(folder, f"{platform}.yaml")
            file.write_text(json.dumps(QUESTION | {"proxy": PROXY} | SYSTEMS[platform]))
            for command, usual in LIMITS.items():
                limit = usual * (2 if "calibrated" in platform else 1)
                answer, wall, cpu = timed(command, file)
                if command == "plan":
                    found = f"{answer['best']['cost']:.3g} cores, of {answer['candidates']} candidates"
                else:
                    found = f"{answer['capacity']['value']:,.0f} a second, {answer['bottleneck']}"
                print(f"| {platform} | {command} | {wall:.1f} | {cpu:.1f} | {limit} | {found} |", flush=True)
                is_late |= wall >= limit
    raise SystemExit(is_late)


if __name__ == "__main__":
    main()
