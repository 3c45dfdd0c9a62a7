"""Chooses between the compiled modules and their Python source.

A checkout can hold extension modules built from older source. They are used only while the
fingerprint written at build time matches; otherwise the source runs, with the same results.
"""

import hashlib
import os
import sys
from functools import cache
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path

STAMP = "compiled-sources.txt"
_PACKAGE = Path(__file__).absolute().parent
# Knative's control plane is among them because it works for each of what may be thousands of revisions.
_FOLDERS = ("engine", "path", "platforms/*/path", "platforms/knative/control")
_ALWAYS_INTERPRETED = ("__init__.py", "platform.py")  # a compiled class cannot extend `Platform`
_SIMULATING = ("schema/**", "engine/**", "path/**", "control/**", "platforms/**", ".")


def simulator_sources() -> list[Path]:
    """The files whose code can change the outcome of a run."""
    return sorted(path for folder in _SIMULATING for path in _PACKAGE.glob(f"{folder}/*.py"))


def sources() -> list[Path]:
    """The files that mypyc compiles."""
    found = [path for folder in _FOLDERS for path in _PACKAGE.glob(f"{folder}/**/*.py")]
    return sorted(path for path in found if path.name not in _ALWAYS_INTERPRETED)


@cache
def fingerprint() -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources())).hexdigest()


@cache
def why_interpreted() -> str | None:
    """Why the source runs instead of compiled code; None when compiled code runs."""
    if os.environ.get("ROUTERSIM_ENGINE") == "interpreted":
        return "ROUTERSIM_ENGINE asks for it"
    stamp = _PACKAGE / STAMP
    if not stamp.exists():
        return "it was installed without a C compiler; install one and reinstall"
    if stamp.read_text() != fingerprint():
        return "its source changed after it was compiled; run `make build`"
    return None


def engine_name() -> str:
    return "interpreted" if why_interpreted() else "compiled"


@cache
def hide_unusable_extensions() -> None:
    """Makes imports of the compiled folders find only source files, if the source must run."""
    if why_interpreted():
        for folder in {str(path.parent) for path in sources()}:
            sys.path_importer_cache[folder] = FileFinder(folder, (SourceFileLoader, [".py"]))
