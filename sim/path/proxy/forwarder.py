"""Whatever a load passes before it reaches the cluster, such as a port-forward."""

from typing import final

from sim.engine.draws import Draws
from sim.path.core.caller import Caller
from sim.path.cpu.fifo import Cpu


@final
class Forwarder:
    """It passes connections on whole, so it takes time and chooses nothing."""

    def __init__(self, workers: Cpu, service_time: Draws, per_kib: float) -> None:
        self._workers = workers
        self._service_time = service_time
        self._per_kib = per_kib

    def carry(self, request: Caller) -> None:
        """Fires the request when it is through."""
        self._workers.run(request, self._service_time.next() + self._per_kib * request.body_kib)
