"""The `sim` command. This module imports little, so that Ctrl-C is handled from the start."""

import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

_CRASHED = 70  # EX_SOFTWARE. Python's own status for a crash is 1, which here means a breached threshold.
_ERASE_PROGRESS_BAR = b"\r\x1b[2K\x1b[?25h"


def _stop(number: int, _: object) -> NoReturn:
    """Exits at once, since an exception raised inside an import or a finalizer is lost or changes its type.

    Nothing needs unwinding: workers exit with their parent, and signals wait while files are written.
    """
    with suppress(OSError):
        os.write(2, (_ERASE_PROGRESS_BAR if os.isatty(2) else b"") + b"interrupted\n")
    os._exit(128 + number)


def _report_crash() -> None:
    import traceback

    traceback.print_exc()
    print("error: this is a bug in routersim; please report it with the lines above", file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Runs the command line, by default the process's own, and exits."""
    heard = [each for each in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(each) != signal.SIG_IGN]
    handlers = {number: signal.signal(number, _stop) for number in heard}
    try:
        from sim.cli.frame import run

        status = run(arguments)
    except Exception:
        status = _CRASHED
        with suppress(Exception):
            _report_crash()
    finally:
        if arguments is not None:  # the process belongs to a caller, who goes on
            for number, handler in handlers.items():
                signal.signal(number, handler)
    sys.exit(status)
