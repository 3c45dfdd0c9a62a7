"""Wall time of whole commands: `sim --help`, and a sweep on one core against two."""

import subprocess
import sys
import time

SWEEP = ("run", "docs/examples/api.yaml", "--json", "--set=load.duration=1000s", "--set=replications=6")
COMMANDS = {
    "python -c pass": ("-c", "pass"),
    "sim --help": ("-m", "sim", "--help"),
    "sweep, one core": ("-m", "sim", *SWEEP, "--jobs=1"),
    "sweep, two cores": ("-m", "sim", *SWEEP, "--jobs=2"),
}


def main(rounds=3):
    best = dict.fromkeys(COMMANDS, float("inf"))
    for _ in range(rounds):
        for name, words in COMMANDS.items():
            started = time.perf_counter()
            subprocess.run([sys.executable, *words], stdout=subprocess.DEVNULL, check=True)
            best[name] = min(best[name], time.perf_counter() - started)
    for name, seconds in best.items():
        print(f"{name:<18}{seconds:>7.2f} s")
    print(f"two cores are {best['sweep, one core'] / best['sweep, two cores']:.2f} times as fast")


if __name__ == "__main__":
    main()
