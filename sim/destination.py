"""Decides which files a command may replace or remove: never an input, and the user's only with --force."""

import errno
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from sim import authorship
from sim.files import check_writable, is_stream, write_atomically, write_together
from sim.schema.errors import InputError

_inputs: set[Path] = set()


def note_input(path: Path) -> None:
    """Protects a file from being replaced. Whatever opens a user's file calls this."""
    _inputs.add(path)


@contextmanager
def inputs_read() -> Iterator[set[Path]]:
    """Yields a set that holds, once the block has ended, the files that were read in it."""
    earlier, read = set(_inputs), set[Path]()
    _inputs.clear()
    try:
        yield read
    finally:
        read.update(path.absolute() for path in _inputs)
        _inputs.update(earlier)


def forget_inputs() -> None:
    """Called when a command starts."""
    _inputs.clear()


def _input_at(path: Path) -> Path | None:
    """The name under which this command read the file, which differs if either name is a link."""
    for read in sorted(_inputs):
        with suppress(OSError, ValueError):
            if read.samefile(path):
                return read
    return None


class Destination:
    """The folder that a command writes into, and the `names` of the files that it may write there.

    Make it after the inputs are read and before the work: it raises InputError or OSError if one of the
    names could not be written. Files with other names are checked when they are written. `leftovers` are
    names that only an earlier use of the command can have written.
    """

    def __init__(
        self, folder: Path, names: Sequence[str], force: bool = False, leftovers: Sequence[str] = ()
    ) -> None:
        self.folder, self._names, self._force = folder, [*names, *leftovers], force
        self._is_stream = len(names) == 1 and is_stream(folder / names[0])
        if not self._is_stream:
            for name in names:
                self._check(name)
            check_writable(folder)

    @classmethod
    def file(cls, path: Path, force: bool = False) -> Self:
        """For one file, which may also be a device or a pipe."""
        if path.is_dir():
            raise InputError("this is a folder; write the name of a file", str(path))
        return cls(path.parent, [path.name], force)

    def write(self, files: Mapping[str, str | bytes]) -> list[Path]:
        """Writes all of the files or none, and removes what the same command left here earlier."""
        group = self._names[0]
        if self._is_stream:
            write_atomically(self.folder / group, files[group])
        else:
            for name in files:
                self._check(name)
            contents = {name: authorship.sealed(name, data, group) for name, data in files.items()}
            write_together(self.folder, contents, self._stale(files))
        return [self.folder / name for name in files]

    def _check(self, name: str) -> None:
        path = self.folder / name
        if not path.exists():
            return
        if read := _input_at(path):
            alias = "" if read.name == path.name else f" (read as {read})"
            problem = f"this is an input of the command{alias}, so it is never replaced; choose another --out"
        elif path.is_dir():
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
        elif not path.is_file():
            problem = "this is a device or a pipe, not a file; choose another --out"
        elif self._force or not path.stat().st_size or authorship.is_ours(self.folder, name):
            return
        else:
            problem = (
                "routersim did not write this file, or it has been edited or renamed since; "
                "choose another --out, or add --force to replace it"
            )
        raise InputError(problem, str(path))

    def _stale(self, files: Mapping[str, object]) -> list[str]:
        """--force does not extend to these: only routersim's own files are ever removed."""
        earlier = [
            name for name in self._names if name not in files and authorship.is_ours(self.folder, name)
        ]
        if len(self._names) > 1:
            with suppress(OSError):
                earlier += authorship.sealed_names(self.folder, self._names[0])
        paths = {name: self.folder / name for name in earlier}
        return [name for name, path in paths.items() if not path.is_symlink() and not _input_at(path)]
