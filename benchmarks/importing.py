"""CPU time of `sim import` on rate exports of 14 MB, beside Python's `csv` module reading the same file."""

import csv
import math
import os
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

SIZE = 14_000_000
START = 1_772_409_600


def _rate(second):
    return 500 + 400 * math.sin(second / 9000)


def _date(second, form):
    return datetime.fromtimestamp(START + second, UTC).strftime(form)


EXPORTS = {
    "Unix times": ("time,rps", lambda n: f"{START + n},{_rate(n):.3f}"),
    "ISO dates": ("Time,rps", lambda n: f"{_date(n, '%Y-%m-%d %H:%M:%S')},{_rate(n):.2f}"),
    "spreadsheet": (
        "Time;rps",
        lambda n: f"{_date(n, '%d.%m.%Y %H:%M:%S')};{str(_rate(n))[:6].replace('.', ',')}",
    ),
    "20 columns": (
        "Time," + ",".join(f"service-{k}" for k in range(20)),
        lambda n: (
            f"{(START + 15 * n) * 1000}," + ",".join(f"{_rate(15 * n + 999 * k):.2f}" for k in range(20))
        ),
    ),
    "a row for each pod": ("time,pod,value", lambda n: f"{START + n},pod-{n % 15},{_rate(n):.2f}"),
}


def write(path, header, row):
    with path.open("w") as file:
        size, rows = file.write(f"{header}\n"), count()
        while size < SIZE:
            size += file.write(f"{row(next(rows))}\n")


def _children_seconds():
    times = os.times()
    return times.children_user + times.children_system


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "rates.csv"
        for name, (header, row) in EXPORTS.items():
            write(path, header, row)
            started = time.process_time()
            with path.open() as file:
                rows = len(list(csv.reader(file)))
            reading, before = time.process_time() - started, _children_seconds()
            subprocess.run([sys.executable, "-m", "sim", "import", path], capture_output=True, check=True)
            seconds = _children_seconds() - before
            print(f"{name:<20}{rows:>9,} rows{seconds:>7.1f} s{seconds / reading:>6.0f} x csv")


if __name__ == "__main__":
    main()
