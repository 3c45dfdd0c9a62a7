"""Chooses between the compiled request path and its Python source.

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


def sources() -> list[Path]:
    """The files that mypyc compiles."""
    found = [path for layer in ("engine", "path") for path in (_PACKAGE / layer).rglob("*.py")]
    return sorted(path for path in found if path.name != "__init__.py")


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
    """Makes imports of the two compiled layers find only source files, if the source must run."""
    if why_interpreted():
        for folder in {str(path.parent) for path in sources()}:
            sys.path_importer_cache[folder] = FileFinder(folder, (SourceFileLoader, [".py"]))
