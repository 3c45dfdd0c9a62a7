"""A pod's listening socket, and the processes behind it."""

from collections import deque
from typing import Final, cast, final

from librt.vecs import vec
from mypy_extensions import i64

from sim.engine.draws import Draws
from sim.path.cpu.fifo import Cpu
from sim.path.pods.servers.event_loop import EventLoop
from sim.path.pods.servers.process import Process
from sim.path.pods.servers.socket import Socket
from sim.path.pods.servers.time_sliced import under_interpreter_lock, with_goroutines
from sim.schema.function import Function

NO_LIMIT: Final = 1 << 62
_GUNICORN_CONNECTIONS: Final = 1000
"""`worker_connections`: a threaded worker accepts no more, and the rest stay in the kernel's backlog."""


@final
class ServerSpec:
    """A function's `server`, as plain numbers."""

    def __init__(self, function: Function, uniform: Draws) -> None:
        server = function.server
        self.kind: str = server.kind if server else "ideal"
        self.uniform = uniform
        self.cores: i64 = function.cpu.cores
        self.processes: i64 = server.processes if server else 1
        self.backlog: i64 = function.backlog or NO_LIMIT
        workers: i64 = function.workers or NO_LIMIT
        if self.kind == "gunicorn-sync":  # a free process takes the next connection, so they form one pool
            workers = min(workers, self.processes)
            self.processes = 1
        elif workers < NO_LIMIT:
            workers = (workers + self.processes - 1) // self.processes
        if server and server.threads and self.kind in ("gunicorn-threads", "threads"):
            workers = min(workers, server.threads)
        if self.kind == "gunicorn-threads":
            self.backlog += self.processes * _GUNICORN_CONNECTIONS
        self.workers = workers
        """Of each process."""


@final
class Listener:
    def __init__(self, spec: ServerSpec, cpu: Cpu | None) -> None:
        self._spec = spec
        self._cpu = cpu
        self._accept_queue: deque[Socket] | None = None
        """None if the server accepts connections as they come."""
        if cpu is not None and spec.kind in ("node", "uvicorn"):
            self._accept_queue = deque()
        self.processes = vec[Process]([_process(spec, self._accept_queue) for _ in range(spec.processes)])

    def connect(self, socket: Socket) -> None:
        """The kernel has completed a handshake. Of several processes, chance decides which wakes first."""
        count: i64 = len(self.processes)
        first = self._spec.uniform.below(count) if count > 1 else 0
        accept_queue = self._accept_queue
        cpu = self._cpu
        if accept_queue is None or cpu is None:
            socket.accept(self.processes[first])
            return
        accept_queue.append(socket)
        for index in range(first, first + count):
            loop = cast(EventLoop, self.processes[index % count])
            if loop.is_idle:
                loop.run_next(cpu)
                return

    def backlog_is_full(self) -> bool:
        accept_queue = self._accept_queue
        if accept_queue is not None:
            return len(accept_queue) >= self._spec.backlog
        waiting: i64 = 0
        for process in self.processes:
            waiting += process.worker_queue.length
        return waiting >= self._spec.backlog


def _process(spec: ServerSpec, accept_queue: deque[Socket] | None) -> Process:
    if accept_queue is not None:
        return EventLoop(spec.workers, accept_queue)
    if spec.kind == "gunicorn-threads":
        return under_interpreter_lock(spec.workers)
    if spec.kind == "go":
        return with_goroutines(spec.workers, spec.cores)
    return Process(spec.workers)
