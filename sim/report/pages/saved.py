"""Reads back a result, or the answer of a search or a comparison."""

import json
import os
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sim.planning.results import Capacity, Comparison, Plan
from sim.schema.errors import InputError
from sim.schema.result import Result

Saved = Result | Capacity | Plan | Comparison

_HINT = "give the JSON file, or the folder, that `sim run FILE --out FOLDER` writes"
_KINDS: dict[str, type[Saved]] = {
    "options": Plan,
    "capacity": Capacity,
    "changed": Comparison,
    "points": Result,
}
"""By a key that none of the later kinds has."""


def result_file(path: str | os.PathLike[str]) -> Path:
    """The file itself; or a folder's result.json, or else its only answer."""
    if not Path(path).is_dir():
        return Path(path)
    result, *answers = (Path(path, f"{name}.json") for name in ("result", "plan", "capacity", "compare"))
    present = [] if result.exists() else [file for file in answers if file.exists()]
    if len(present) > 1:
        raise InputError(f"this holds several answers; give {' or '.join(map(str, present))}", str(path))
    return present[0] if present else result


def _document(file: Path) -> Any:
    try:
        # From bytes, json also reads the UTF-16 and byte-order marks of a Windows shell's redirection.
        return json.loads(file.read_bytes(), parse_constant=lambda _: None)
    except OSError as error:
        raise InputError(f"{error.strerror}; {_HINT}", str(file)) from None
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON ({error.msg}); {_HINT}", str(file), error.lineno) from None
    except (ValueError, RecursionError):
        raise InputError(f"this is not JSON; {_HINT}", str(file)) from None


def read_saved(path: str | os.PathLike[str]) -> Saved:
    """What `--out` or `--json` wrote. Raises InputError for anything else."""
    file = result_file(path)
    document = _document(file)
    kind = next(
        (kind for key, kind in _KINDS.items() if isinstance(document, dict) and key in document), None
    )
    if kind is None:
        raise InputError(f"this is not a result; {_HINT}", str(file))
    if isinstance(version := document.get("version"), int) and version > 1:
        raise InputError(
            f"format {version} is newer than this release; upgrade routersim", str(file), key="version"
        )
    try:
        saved = kind.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"{first['msg']}; {_HINT}", str(file), key=".".join(map(str, first["loc"]))
        ) from None
    key, found = (
        ("best", saved.best or saved.closest) if isinstance(saved, Plan) else ("points", saved.points)
    )
    if not found:
        raise InputError(f"there is nothing to report; {_HINT}", str(file), key=key)
    return saved


def read_result(path: str | os.PathLike[str]) -> Result:
    """As `read_saved`, for a result of `sim run` only."""
    saved = read_saved(path)
    if not isinstance(saved, Result):
        raise InputError(f"this is an answer, which keeps no runs; {_HINT}", str(result_file(path)))
    return saved
