"""The files that the importers' tests read."""

import re
from pathlib import Path

import pytest

from sim.scaffold.contents import as_json, read_contents

ROOT = Path(__file__).parents[2]
FILES = Path(__file__).parent / "files"
RAW = ROOT / "calibration/recordings/go-proxy/raw"
SAMPLES = ROOT.parent / "shared/samples"

ALL = sorted([*FILES.iterdir(), *RAW.iterdir()])
TEXTS = [path for path in ALL if path.suffix != ".bin"]
PRINTED = [path for path in ALL if path.suffix == ".txt"]


def or_skipped(samples):
    """Parameters for a test of other people's files, which a plain clone does not have."""
    absent = pytest.mark.skip(reason="other people's files are not part of the repository")
    return list(samples) or [pytest.param(SAMPLES, marks=absent, id="other-peoples-files")]


def by_name(path):
    return path.name


def excerpt(path):
    """Its text, or the first lines of a long log."""
    text = path.read_text(encoding="utf-8")
    return text if len(text) < 10_000 else "".join(text.splitlines(keepends=True)[:12])


def saved(folder, content, name="saved"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def found_in(path):
    """What `sim import --json` says, apart from where in the file it is."""
    found = as_json([read_contents(path)])
    entries = [entry for section in found.values() for entry in section]
    return [{key: value for key, value in e.items() if key not in ("line", "name")} for e in entries]


SCRAPS = [
    *(
        "0",
        "-1",
        "1e999",
        "1e-99",
        "9" * 400,
        "NaN",
        "null",
        "[]",
        "{}",
        '""',
        "true",
        "1,2.3,4",
        "²",
        "٣",
        "",
    ),
    *("\n", ",", ";", "|", ":", '"', "{", "[", "*a", "&a", "\t", "```", "%", "ms", "\x00", "\x1b["),
]


def mutated(data, chance):
    pieces = re.findall(rb"[\d.]+|\w+|\s+|.", data, re.S)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(pieces))
        figures = [index for index, piece in enumerate(pieces) if piece[:1].isdigit()]
        match chance.randrange(5):
            case 0 | 1 if figures:
                pieces[chance.choice(figures)] = chance.choice(SCRAPS[:15]).encode()
            case 2:
                pieces[at : at + chance.randint(1, 30)] = [b""]
            case 3:
                pieces[at:at] = pieces[chance.randrange(len(pieces)) :][:30]
            case _:
                pieces[at] = chance.choice(SCRAPS).encode()
    return b"".join(pieces)
