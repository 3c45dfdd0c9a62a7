"""The application server in a function's pods."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field, model_validator

from sim.schema import limits
from sim.schema.base import DERIVED, PositiveCount, Settings

Kind = Literal["go", "node", "uvicorn", "gunicorn-sync", "gunicorn-threads", "threads"]


@dataclass(frozen=True)
class ServerDefaults:
    backlog: int | None
    """Connections that the kernel holds until the server accepts them; None if it accepts at once."""
    keep_alive_timeout: float | None
    threads: int | None = None
    """None if the server has no pool of threads."""


# Node 20.20, uvicorn 0.58, gunicorn 27.0 and Go 1.26. A pool has Tomcat's 200 threads.
DEFAULTS: dict[Kind, ServerDefaults] = {
    "go": ServerDefaults(None, None),
    "node": ServerDefaults(511, 5.0),
    "uvicorn": ServerDefaults(2048, 5.0),
    "gunicorn-sync": ServerDefaults(2048, None),
    "gunicorn-threads": ServerDefaults(2048, 2.0, threads=1),
    "threads": ServerDefaults(None, None, threads=200),
}


class AppServer(Settings):
    """How a pod accepts connections and runs requests. A bare kind, such as `node`, means `{kind: node}`."""

    kind: Kind
    """`node` and `uvicorn` are event loops; `gunicorn-sync` is one request for each process;
    `gunicorn-threads` is threads under one interpreter lock; `threads` is a pool, as on the JVM."""
    processes: PositiveCount = Field(default=1, le=limits.CORES, json_schema_extra=DERIVED)
    """Processes in each pod. Absent: 1, or for `gunicorn-sync` the function's `workers`."""
    threads: PositiveCount | None = None
    """Threads in each process of `gunicorn-threads` or `threads`. Absent: the function's `workers` shared
    among the processes, or else 1 for gunicorn and 200 for a pool."""

    @model_validator(mode="before")
    @classmethod
    def _bare_kind(cls, value: object) -> object:
        return {"kind": value} if isinstance(value, str) else value

    @property
    def is_one_core_a_process(self) -> bool:
        """Whether each process computes on one core at most, so that only more processes use more cores."""
        return self.kind not in ("go", "threads")

    def unused(self) -> dict[str, str]:
        return {} if DEFAULTS[self.kind].threads else {"threads": f"{self.kind} has no pool of threads"}
