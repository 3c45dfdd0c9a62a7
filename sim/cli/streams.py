"""What commands write: answers to stdout, and everything else to stderr."""

import json
import re
import sys
from collections.abc import Iterable

from sim import compiled

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def tell(message: str) -> None:
    """Prints a message on stderr, with any control characters from a user's file escaped."""
    print(_CONTROL.sub(lambda found: repr(found[0])[1:-1], message), file=sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        tell(f"warning: {warning}")


def tell_if_interpreted() -> None:
    """Prints a note if the engine is not compiled."""
    if reason := compiled.why_interpreted():
        tell(f"note: the engine runs interpreted, with the same results but slower: {reason}")


def print_json(document: object) -> None:
    """Prints the one document that `--json` puts on stdout."""
    print(json.dumps(document, indent=2, allow_nan=False))
