"""Time and peak memory of the whole `sim run` of the 36-minute GKE run, and with other plateaus."""

import json
import os
import subprocess
import sys
import time

RECORDED_REQUESTS = 2_566_250
RECORDED_PLATEAU = 30
RAMPS = 6
PLATEAUS = (3, RECORDED_PLATEAU, 120)
"""Minutes at 1,000 clients."""


def replay(plateau):
    """The requests simulated, wall-clock seconds, CPU seconds and peak MiB of one command."""
    command = [sys.executable, "-m", "sim", "run", "fission-gke-a", "--json", "--jobs", "1"]
    command += ["--set", f"load.stages.2.duration={plateau}m"]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    elapsed = time.perf_counter() - started
    if status:
        raise SystemExit(f"`{' '.join(command)}` failed.")
    result = json.loads(output)
    if result["engine"] != "compiled":
        raise SystemExit("The engine is not compiled.")
    requests = result["points"][0]["metrics"]["requests"]["value"]
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return requests, elapsed, usage.ru_utime + usage.ru_stime, peak_bytes / 2**20


def main():
    print(f"{'minutes':>8}{'requests':>12}{'wall s':>8}{'CPU s':>8}{'peak MiB':>10}")
    counts, peaks = {}, {}
    for plateau in PLATEAUS:
        requests, elapsed, cpu, peak = replay(plateau)
        counts[plateau], peaks[plateau] = requests, peak
        print(f"{plateau + RAMPS:>8}{requests:>12,.0f}{elapsed:>8.1f}{cpu:>8.1f}{peak:>10.0f}", flush=True)
    shortest, longest = min(PLATEAUS), max(PLATEAUS)
    print(
        f"The replay is {counts[RECORDED_PLATEAU] / RECORDED_REQUESTS - 1:+.1%} off the recorded "
        f"{RECORDED_REQUESTS:,} requests. {counts[longest] / counts[shortest]:.0f} times the requests take "
        f"{peaks[longest] / peaks[shortest]:.2f} times the memory."
    )


if __name__ == "__main__":
    main()
