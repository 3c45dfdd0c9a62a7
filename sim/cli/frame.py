"""Finds the commands, and turns what a user can cause into one message and an exit status."""

import importlib
import io
import os
import pkgutil
import signal
import sys
from collections.abc import Sequence
from types import FrameType
from typing import Annotated, NoReturn

import typer

from sim.cli import commands
from sim.cli.streams import tell
from sim.schema.errors import InputError
from sim.version import VERSION

BAD_INPUT = 2
_INTERRUPTED = 130
_READER_GONE = 141
_WORKFLOW = ("init", "import", "calibrate", "run", "capacity", "plan", "compare", "report")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"routersim {VERSION}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the release.")
    ] = False,
) -> None:
    """Simulate the capacity of a Fission router, a Knative activator or a Go reverse proxy.

    Exit status: 0; 1 when a threshold is breached, a validation fails or no plan exists; 2 for bad input.
    """


def build_app() -> typer.Typer:
    """The application, with its commands in the order in which they are used."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    modules = {found.name.removesuffix("_"): found.name for found in pkgutil.iter_modules(commands.__path__)}
    for name in dict.fromkeys([*(name for name in _WORKFLOW if name in modules), *sorted(modules)]):
        app.command(name)(importlib.import_module(f"{commands.__name__}.{modules[name]}").command)
    return app


def _terminate(number: int, _: FrameType | None) -> NoReturn:
    # Unwinding, unlike the default action, stops workers and removes temporary files.
    sys.exit(128 + number)


def _drop_stdout() -> None:
    """Keeps Python from failing again when it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _run(arguments: Sequence[str] | None) -> int:
    status = 0
    try:
        build_app()(args=arguments, prog_name="sim")
    except SystemExit as stop:
        if not isinstance(stop.code, int | None):
            raise
        # typer and rich exit with 1 when the reader has gone, but here 1 means a breached threshold.
        status = _READER_GONE if isinstance(stop.__context__, BrokenPipeError) else stop.code or 0
    except InputError as error:
        tell(f"error: {error}")
        status = BAD_INPUT
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except MemoryError:
        tell("error: out of memory; use fewer --jobs, or a smaller load")
        status = BAD_INPUT
    except OSError as error:
        tell(
            f"error: {error.filename or 'the output'}: {error.strerror}"
            if error.strerror
            else f"error: {error}"
        )
        status = BAD_INPUT
    try:
        sys.stdout.flush()
    except OSError as error:
        _drop_stdout()
        if not isinstance(error, BrokenPipeError) and status != BAD_INPUT:
            tell(f"error: the output: {error.strerror}")
            status = BAD_INPUT
    if status == _INTERRUPTED:
        tell("interrupted")
    return status


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Runs the command line, by default the process's own, and exits."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, on the workers' cores
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a name must not crash an ASCII terminal
    previous = signal.signal(signal.SIGTERM, _terminate)
    try:
        sys.exit(_run(arguments))
    finally:
        signal.signal(signal.SIGTERM, previous)
