"""Finds the commands, and turns what a user can cause into one message and an exit status."""

import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from sim.cli import commands
from sim.cli.streams import tell
from sim.destination import forget_inputs
from sim.schema.errors import InputError
from sim.version import VERSION

BAD_INPUT = 2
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

    Exit status: 0; 1 when a threshold is breached, a validation fails or no plan exists; 2 for bad input;
    70 for a bug in routersim.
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


def _drop_stdout() -> None:
    """Points stdout at the null device, so that Python's flush at exit does not fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _prepare_process() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, on the workers' cores
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a name must not crash an ASCII terminal
    forget_inputs()


def _status_of(stop: SystemExit) -> int:
    """The exit status. typer and rich exit with 1 on errors, but here 1 is only a command's verdict."""
    if isinstance(stop.__context__, BrokenPipeError):
        return _READER_GONE
    if isinstance(stop.code, int | None) and (stop.code != 1 or isinstance(stop.__context__, typer.Exit)):
        return stop.code or 0
    raise RuntimeError("the command stopped without a verdict") from stop


def run(arguments: Sequence[str] | None) -> int:
    """Runs the command line, and returns its exit status. Any exception that escapes is a bug."""
    _prepare_process()
    status = 0
    try:
        build_app()(args=arguments, prog_name="sim")
    except SystemExit as stop:
        status = _status_of(stop)
    except InputError as error:
        tell(f"error: {error}")
        status = BAD_INPUT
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
    return status
