"""Reads a result back."""

import json
import os
from pathlib import Path

from pydantic import ValidationError

from sim.schema.errors import InputError
from sim.schema.result import Result

_HINT = "give the result.json, or the folder, that `sim run FILE --out FOLDER` writes"


def result_file(path: str | os.PathLike[str]) -> Path:
    return Path(path, "result.json") if Path(path).is_dir() else Path(path)


def read_result(path: str | os.PathLike[str]) -> Result:
    """The result in a JSON file, or in a folder's result.json. Raises InputError for anything else."""
    file = result_file(path)
    try:
        # From bytes, json also reads the UTF-16 and byte-order marks of a Windows shell's redirection.
        document = json.loads(file.read_bytes(), parse_constant=lambda _: None)
    except OSError as error:
        raise InputError(f"{error.strerror}; {_HINT}", str(file)) from None
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON ({error.msg}); {_HINT}", str(file), error.lineno) from None
    except (ValueError, RecursionError):
        raise InputError(f"this is not JSON; {_HINT}", str(file)) from None
    if not isinstance(document, dict) or "points" not in document:
        raise InputError(f"this is not a result; {_HINT}", str(file))
    if isinstance(version := document.get("version"), int) and version > 1:
        raise InputError(
            f"format {version} is newer than this release; upgrade routersim", str(file), key="version"
        )
    try:
        result = Result.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"{first['msg']}; {_HINT}", str(file), key=".".join(map(str, first["loc"]))
        ) from None
    if not result.points:
        raise InputError(f"there is nothing to report; {_HINT}", str(file), key="points")
    return result
