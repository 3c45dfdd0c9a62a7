"""What an outcome depends on, apart from its experiment."""

import hashlib
from functools import cache

import numpy
import simpy

from sim.compiled import simulator_sources


@cache
def simulator_identity() -> str:
    """A digest of the simulator's source, and of the releases of its random numbers and its event loop."""
    digest = hashlib.sha256(f"{numpy.__version__} {simpy.__version__}".encode())
    for path in simulator_sources():
        digest.update(path.name.encode() + b"\0" + path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()
