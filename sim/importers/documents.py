"""Finds JSON in a file, alone or among other text, and takes values from it whatever its shape."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from sim.importers.quantities import LARGEST, number
from sim.schema.errors import InputError

Object = dict[str, Any]

_START = re.compile(r'(?:^[ \t]*+|[=:] ?|```(?:json)?)(?=(?:\[\s*+){0,3}\{\s*+")|(?<=\})(?=\{")', re.M)
_TRAILING_COMMA = re.compile(r",(?=\s*+[}\]])")
_MOST_BROKEN = 50
_DEEPEST = 8


@dataclass
class Documents:
    found: list[tuple[int, Any]] = field(default_factory=list)
    """Each document, with the line on which it starts."""
    broken: InputError | None = None
    """What is wrong with the first one that could not be read."""


def find_documents(text: str) -> Documents:
    documents, decoder = Documents(), json.JSONDecoder(strict=False)
    text = _TRAILING_COMMA.sub(" ", text) if "{" in text else ""
    position = counted = failures = 0
    line = 1
    while failures < _MOST_BROKEN and (start := _START.search(text, position)):
        line += text.count("\n", counted, start.end())
        counted = start.end()
        try:
            document, position = decoder.raw_decode(text, start.end())
            documents.found.append((line, document))
        except json.JSONDecodeError as error:
            failures, position = failures + 1, max(error.pos, start.end() + 1)
            at_end = not re.search(r"[}\]]", text[error.pos :])
            problem = "is cut off" if at_end else f"is broken or cut off here ({error.msg.lower()})"
            documents.broken = documents.broken or InputError(
                f"the JSON {problem}; save the whole of it again", line=error.lineno
            )
        except (RecursionError, ValueError):
            documents.broken = InputError("the JSON is nested too deeply or holds a huge number", line=line)
            break
    return documents


def objects(document: Any, name: str | None = None, depth: int = 0) -> Iterator[tuple[str | None, Object]]:
    """Every object in it, outermost first, with its key: scripts often wrap a report in their own JSON."""
    if isinstance(document, dict):
        yield name, document
    if depth < _DEEPEST and isinstance(document, dict | list):
        children = document.items() if isinstance(document, dict) else ((None, item) for item in document)
        for key, child in children:
            if isinstance(child, dict | list) and not (key == "values" and isinstance(child, list)):
                yield from objects(child, key, depth + 1)


def at(document: Any, *path: str) -> Any:
    for key in path:
        document = document.get(key) if isinstance(document, dict) else None
    return document


def object_at(document: Any, *path: str) -> Object:
    found = at(document, *path)
    return found if isinstance(found, dict) else {}


def list_at(document: Any, *path: str) -> list[Any]:
    found = at(document, *path)
    return found if isinstance(found, list) else []


def text_at(document: Any, *path: str) -> str | None:
    found = at(document, *path)
    return found if isinstance(found, str) and found else None


def number_at(document: Any, *path: str) -> float | None:
    """A finite number that is not negative, quoted or not; otherwise None."""
    found = at(document, *path)
    if isinstance(found, str):
        return number(found)
    is_number = isinstance(found, int | float) and not isinstance(found, bool)
    return float(found) if is_number and 0 <= found < LARGEST else None


def counts_at(document: Any, *path: str) -> dict[str, int]:
    return {key: round(number_at(count) or 0) for key, count in object_at(document, *path).items()}
