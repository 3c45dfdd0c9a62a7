"""Calibrates from recordings/prometheus-knee as a user would, and prints the knee beside the measured one.

`python calibration/prometheus_knee.py [FOLDER]` takes a few minutes, and keeps its files in FOLDER.
"""

import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from local_prometheus import prometheus_with

RECORDING = Path(__file__).parent / "recordings/prometheus-knee"
AS_MEASURED = ("load.clients=64", "load.duration=10s", "load.warmup=1s")


def sim(*words):
    done = subprocess.run([sys.executable, "-m", "sim", *map(str, words)], stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout) if "--json" in words else None


def main(folder):
    samples = gzip.decompress((RECORDING / "history.om.gz").read_bytes()).decode()
    times = [float(line.split()[-1]) for line in samples.splitlines()[:-1]]
    experiment, model = folder / "my.yaml", folder / "model.yaml"
    with prometheus_with(samples) as url:
        span = ("--since", int(min(times)), "--until", int(max(times)))
        sim("init", RECORDING / "function.yaml", "--prometheus", url, *span, "-o", experiment, "--force")
    for figure in sim("calibrate", experiment, "-o", model, "--json")["figures"]:
        if figure["use"] == "check":
            print("held back:", *(figure[key] for key in ("measurement", "metric", "recorded", "simulated")))

    def ask(command, *settings):
        options = [word for setting in (f"model={model}", *settings) for word in ("--set", setting)]
        return sim(command, experiment, *options, "--json")

    print("predicted knee:", ask("run", *AS_MEASURED)["points"][0]["metrics"]["goodput"])
    print(
        "capacity:",
        ask("capacity", "load.rate=400", "load.duration=30s", "thresholds=[p99_ms < 500]")["capacity"],
    )
    sim("run", experiment, "--set", f"model={model}", "-o", folder / "replay")  # the docs show its timeline
    print("measured knee:", (RECORDING / "knee.json").read_text().strip())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch).resolve())
