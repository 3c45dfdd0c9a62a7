"""What an outcome depends on, apart from its experiment."""

import hashlib
from functools import cache
from pathlib import Path

import numpy
import simpy

_PACKAGE = Path(__file__).absolute().parent.parent
_SIMULATING_LAYERS = ("schema", "engine", "path", "control")


@cache
def simulator_identity() -> str:
    """A digest of the simulator's source, and of the releases of its random numbers and its event loop."""
    digest = hashlib.sha256(f"{numpy.__version__} {simpy.__version__}".encode())
    files = [path for layer in _SIMULATING_LAYERS for path in (_PACKAGE / layer).rglob("*.py")]
    for name in sorted(path.relative_to(_PACKAGE).as_posix() for path in files):
        digest.update(name.encode() + b"\0" + (_PACKAGE / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()
