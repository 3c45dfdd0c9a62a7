"""Finished runs on disk, so that an interrupted command resumes."""

import hashlib
import io
import json
import logging
import os
import pickle
import re
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter

from sim.runner.execution.identity import simulator_identity
from sim.runner.execution.runs import Run
from sim.schema.outcome import Outcome
from sim.schema.thresholds import window_metrics

_KEPT_FOR_SECONDS = 14 * 24 * 3600
_ENTRY_NAME = re.compile(r"[0-9a-f]{64}\.run")
_NEVER_SIMULATED = {"name", "description", "thresholds", "replications"}


def default_folder() -> Path | None:
    """`ROUTERSIM_CACHE`, or else the user's cache folder; None if it is `off` or there is no home."""
    if chosen := os.environ.get("ROUTERSIM_CACHE"):
        return None if chosen == "off" else Path(chosen)
    if base := os.environ.get("XDG_CACHE_HOME"):
        return Path(base, "routersim")
    try:
        return Path.home() / ".cache" / "routersim"
    except RuntimeError:
        return None


@cache
def _outcomes() -> TypeAdapter[Outcome]:
    return TypeAdapter(Outcome)


def _checksum(name: str, body: bytes) -> bytes:
    return hashlib.sha256(name.encode() + body).hexdigest().encode()


class _ValuePickler(pickle.Pickler):
    """Pickles settings by their values alone. Writing 100,000 samples as JSON takes longer than a run."""

    def reducer_override(self, value: object) -> Any:
        return (list, (list(value),)) if isinstance(value, BaseModel) else NotImplemented


def _digest(settings: object) -> str:
    stream = io.BytesIO()
    pickler = _ValuePickler(stream)
    pickler.fast = True  # no back-references, which depend on which objects happen to be shared
    pickler.dump(settings)
    return hashlib.sha256(stream.getbuffer()).hexdigest()


class FolderStore:
    """A store with one file for each run, named by a digest of all that its outcome depends on.

    Traces and samples are part of a loaded experiment, so their contents count and not their paths. An
    entry that fails its checksum is taken as absent. No failure of the disk stops the work.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._identity = f"{simulator_identity()} {sys.version_info[:2]}"
        self._names = self._remove_expired()
        self._used: set[str] = set()
        self._has_resumed = False
        self._is_writable = True

    def get(self, run: Run) -> Outcome | None:
        if not self._names or (name := self._name(run)) not in self._names:
            return None
        try:
            checksum, _, body = (self._folder / name).read_bytes().partition(b"\n")
            if checksum != _checksum(name, body):
                return None
            outcome = _outcomes().validate_python(json.loads(body))
        except (OSError, ValueError):
            return None
        if name not in self._used and not self._has_resumed:
            self._has_resumed = True
            logging.getLogger("sim").warning("note: resuming, with runs that an interrupted command finished")
        self._used.add(name)
        return outcome

    def put(self, run: Run, outcome: Outcome) -> None:
        if not self._is_writable:
            return
        name, body = self._name(run), json.dumps(outcome, default=vars).encode()
        self._used.add(name)
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self._folder / name).write_bytes(_checksum(name, body) + b"\n" + body)
        except OSError as error:
            self._is_writable = False
            logging.getLogger("sim").warning(
                f"note: finished runs cannot be kept in {self._folder} ({error.strerror}), so an interrupted "
                "command would start again; set ROUTERSIM_CACHE to another folder, or to off"
            )

    def discard_used(self) -> None:
        """Removes what this store wrote or served, once the work that needed it is complete."""
        for name in self._used:
            with suppress(OSError):
                (self._folder / name).unlink()
        self._used.clear()

    def _name(self, run: Run) -> str:
        settings = _digest([field for field in run.experiment if field[0] not in _NEVER_SIMULATED])
        recorded = run.timeline, run.stop, window_metrics(run.experiment.thresholds)
        described = f"{self._identity} {run.replication} {recorded} {settings}"
        return f"{hashlib.sha256(described.encode()).hexdigest()}.run"

    def _remove_expired(self) -> set[str]:
        """Deletes the expired entries, and returns the names of the rest."""
        names = set()
        with suppress(OSError):
            for path in self._folder.iterdir():
                with suppress(OSError):
                    if not _ENTRY_NAME.fullmatch(path.name):
                        continue
                    if time.time() - path.stat().st_mtime > _KEPT_FOR_SECONDS:
                        path.unlink()
                    else:
                        names.add(path.name)
        return names
