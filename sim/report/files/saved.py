"""Reads back what a command saved."""

import json
import os
import re
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sim.destination import note_input
from sim.fitting.results import Calibrated
from sim.loader.yaml.sources import read_source
from sim.planning.results import Capacity, Comparison, Plan
from sim.report.pages.page import Saved
from sim.schema.calibration import Calibration
from sim.schema.errors import InputError
from sim.schema.result import Result

_HINT = "give the JSON file, or the folder, that `sim run FILE --out FOLDER` writes"
_KINDS: dict[str, type[Saved]] = {
    "options": Plan,
    "capacity": Capacity,
    "changed": Comparison,
    "points": Result,
    "figures": Calibrated,
}
"""Each kind of document, by a key that none of the later kinds has."""


def is_saved(file: Path) -> bool:
    """Whether a file starts like a result or an answer. An experiment or a report can be JSON too."""
    if not file.is_file():
        return False
    note_input(file)
    with file.open("rb") as stream:
        head = stream.read(65536).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return head.startswith(b"{") and re.search(rb'"(engine|routersim|changed)"\s*:', head) is not None


def saved_files(path: Path) -> list[Path]:
    """The results and answers in a folder, the newest first; for a file, that file alone."""
    if not path.is_dir():
        return [path]
    files = [path / f"{name}.json" for name in ("result", "plan", "capacity", "compare")]
    found = sorted(filter(is_saved, files), key=lambda file: -file.stat().st_mtime_ns)
    return found or files[:1]  # reading that one says what is wrong


def _document(file: Path) -> Any:
    note_input(file)
    try:
        # From bytes, json also reads the UTF-16 and byte-order marks of a Windows shell's redirection.
        return json.loads(file.read_bytes(), parse_constant=lambda _: None)
    except OSError as error:
        raise InputError(f"{error.strerror}; {_HINT}", str(file)) from None
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON ({error.msg}); {_HINT}", str(file), error.lineno) from None
    except (ValueError, RecursionError):
        raise InputError(f"this is not JSON; {_HINT}", str(file)) from None


def _calibration_of(model: Path) -> Calibrated:
    try:
        found = Calibrated.of(
            model.stem, Calibration.model_validate(read_source(model).document.data["calibration"])
        )
    except (KeyError, ValidationError):
        found = None
    if not found or not found.values:
        raise InputError(f"this is neither a result nor a calibrated model; {_HINT}", str(model))
    return found


def read_saved(file: Path) -> Saved:
    """What `--out` or `--json` wrote, or a calibrated model. Raises InputError for anything else."""
    if file.suffix in (".yaml", ".yml") and file.is_file() and not is_saved(file):
        return _calibration_of(file)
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
    if isinstance(saved, Calibrated):
        return saved
    key, found = (
        ("best", saved.best or saved.closest) if isinstance(saved, Plan) else ("points", saved.points)
    )
    if not found:
        raise InputError(f"there is nothing to report; {_HINT}", str(file), key=key)
    return saved


def read_result(path: str | os.PathLike[str]) -> Result:
    """What `sim run` wrote, from its file or its folder. Raises InputError for anything else."""
    files = saved_files(Path(path))
    file = next((file for file in files if file.name == "result.json"), files[0])
    saved = read_saved(file)
    if not isinstance(saved, Result):
        raise InputError(f"this is an answer, which keeps no runs; {_HINT}", str(file))
    return saved
