"""Writes files so that Ctrl-C or a full disk leaves nothing half written and nothing older damaged."""

import errno
import os
import secrets
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path


def is_stream(path: Path) -> bool:
    """Whether it is a device or a pipe, such as /dev/stdout, which is written to and never replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


def write_atomically(path: str | os.PathLike[str], data: str | bytes) -> None:
    """Creates or replaces one file, and any missing folders above it. Text is written as UTF-8."""
    path = Path(path)
    if is_stream(path):
        path.write_bytes(_encoded(data))
    else:
        write_together(path.parent, {path.name: data})


def write_together(
    folder: str | os.PathLike[str], files: Mapping[str, str | bytes], stale: Iterable[str] = ()
) -> None:
    """Writes all of `files`, by name, into `folder`, or none of them if one cannot be written.

    The `stale` names, left by an earlier result, are then removed. Other files in the folder stay.
    Raises OSError with the name of the file that failed.
    """
    with _signals_deferred():
        _replace_all(Path(folder), files, stale)


def _replace_all(folder: Path, files: Mapping[str, str | bytes], stale: Iterable[str]) -> None:
    targets = {name: Path(os.path.realpath(folder / name)) for name in files}
    created: list[Path] = []
    drafts: dict[Path, Path] = {}
    try:
        for name, target in targets.items():
            with _blaming(folder / name):
                created += reversed(_missing_folders(target.parent))
                target.parent.mkdir(parents=True, exist_ok=True)
                drafts[target] = target.with_name(f".sim-{secrets.token_hex(6)}.tmp")
                _write_draft(drafts[target], target, _encoded(files[name]))
        for target, draft in drafts.items():
            draft.replace(target)
        for name in set(stale) - set(files):
            (folder / name).unlink(missing_ok=True)
    except BaseException:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
        for made in reversed(created):
            with suppress(OSError):
                made.rmdir()
        raise


def check_writable(folder: str | os.PathLike[str]) -> None:
    """Raises OSError now if files could not be written into `folder` later. It leaves nothing behind."""
    folder = Path(folder)
    with _blaming(folder):
        missing = _missing_folders(folder.absolute())
        tempfile.TemporaryFile(dir=missing[-1].parent if missing else folder).close()


def _encoded(data: str | bytes) -> bytes:
    return data.encode(errors="backslashreplace") if isinstance(data, str) else data


def _missing_folders(folder: Path) -> list[Path]:
    """Deepest first."""
    return [path for path in (folder, *folder.parents) if not path.exists()]


def _write_draft(draft: Path, target: Path, data: bytes) -> None:
    if target.is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    with draft.open("xb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    if target.exists():
        shutil.copymode(target, draft)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """Errors name the path that the user gave, not a temporary one."""
    try:
        yield
    except OSError as error:
        code = errno.ENOTDIR if isinstance(error, FileExistsError) else error.errno or errno.EIO
        raise OSError(code, os.strerror(code), str(path)) from error


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """Ctrl-C meanwhile would leave temporary files, or a mix of old and new ones."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []
    handlers = {
        number: signal.signal(number, lambda caught, _: received.append(caught))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])
