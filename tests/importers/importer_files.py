"""The files that the importers' tests read."""

from pathlib import Path

from sim.importers.contents import as_json, read_contents

ROOT = Path(__file__).parents[2]
FILES = Path(__file__).parent / "files"
RAW = ROOT / "calibration/recordings/go-proxy/raw"
SAMPLES = ROOT.parent / "shared/samples"

ALL = sorted([*FILES.iterdir(), *RAW.iterdir()])
TEXTS = [path for path in ALL if path.suffix != ".bin"]
PRINTED = [path for path in ALL if path.suffix == ".txt"]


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
