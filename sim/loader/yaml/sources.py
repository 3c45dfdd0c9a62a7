"""Where a setting was written."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from sim.importers.text import read_text
from sim.loader.yaml.document import Document, Steps, parse
from sim.schema import limits
from sim.schema.errors import InputError

_NEWEST_VERSION = 1


@dataclass(frozen=True, eq=False)
class SourceFile:
    """A file, the command line, or a call from Python."""

    name: str | None
    folder: Path
    """The folder at which the source's relative paths start."""
    document: Document = field(default=Document(None))
    is_model: bool = False
    is_manifest: bool = False

    def path(self, written: str) -> Path:
        """Resolves a path written in this source. One below the working directory is given relative to it."""
        written = written.replace("\0", "")
        if "\\" in written and not os.path.exists(self.folder / written):  # noqa: PTH110 (never raises)
            written = written.replace("\\", "/")
        path = Path(os.path.realpath(self.folder / os.path.expanduser(written)))  # noqa: PTH111 (likewise)
        return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


@dataclass(frozen=True)
class Place:
    """The position of one value in a source, for messages."""

    source: SourceFile
    steps: Steps = ()

    def at(self, *steps: str | int) -> "Place":
        return Place(self.source, (*self.steps, *steps))

    @property
    def line(self) -> int | None:
        return self.source.document.line(self.steps)

    def error(self, problem: str, key: str | None = None) -> InputError:
        return InputError(problem, self.source.name, self.line, key or None)

    @contextmanager
    def blamed(self, key: str | None = None) -> Iterator[None]:
        """Adds this file and line to an InputError that has no line of its own."""
        try:
            yield
        except InputError as error:
            if error.line or (error.file and error.file == self.source.name):
                raise
            if error.file:
                raise self.error(str(error), key) from None
            raise self.error(error.problem, error.key or key) from None

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}" if self.line else self.source.name or ""


def read_source(path: Path, is_model: bool = False) -> SourceFile:
    """Reads an experiment or a model."""
    document = parse(read_text(path), str(path))
    return checked(SourceFile(str(path), path.absolute().parent, document, is_model))


def checked(source: SourceFile) -> SourceFile:
    """Refuses a source that is not a mapping, or is of a newer format, before its keys are checked."""
    data = source.document.data
    if not isinstance(data, dict):
        found = "file is empty" if data is None else "file holds no settings"
        raise Place(source).error(f"this {found}; write lines such as `model: go-proxy`, or use `sim init`")
    version = data.get("version")
    if isinstance(version, int | float) and version > _NEWEST_VERSION:
        raise Place(source, ("version",)).error(
            f"this is format version {version}, and this release reads version {_NEWEST_VERSION}; "
            "upgrade routersim",
            "version",
        )
    return source


def plain(value: object, depth: int = 0) -> Any:
    """Python data as YAML would have given it: tuples as lists, paths as text, numpy numbers as numbers."""
    if depth > limits.YAML_DEPTH:
        raise InputError(f"this is nested over {limits.YAML_DEPTH} deep; check for a cycle")
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_unset=True)
    if isinstance(value, Mapping):
        return {str(key): plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item, depth + 1) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else value
