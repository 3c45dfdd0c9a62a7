"""Writes YAML with comments, in which a user's names stay text whatever they hold."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

_PLAIN = re.compile(r"[A-Za-z_][\w./-]*|\d[\d.]*(?:ms|us|s|m|h|[KMG]i?)", re.A)
_RESERVED = {"true", "false", "null", "yes", "no", "on", "off", "y", "n"}


@dataclass(frozen=True)
class Commented:
    value: Any
    comment: str = ""
    """Written after the value."""
    inline: bool = True
    """Whether a mapping or a list stays on one line."""


def _escaped(text: str) -> str:
    text = text.encode(errors="replace").decode()
    return "".join(
        char if char.isprintable() else f"\\u{ord(char):04x}" if ord(char) < 2**16 else f"\\U{ord(char):08x}"
        for char in text
    )


def comment(text: str) -> str:
    return f"# {_escaped(text)}".rstrip()


def inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{inline(key)}: {inline(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(inline, value)) + "]"
    if isinstance(value, str):
        if _PLAIN.fullmatch(value) and value.lower() not in _RESERVED:
            return value
        return '"' + _escaped(value.replace("\\", "\\\\").replace('"', '\\"')) + '"'
    if isinstance(value, float):
        return f"{Decimal(repr(value)):f}"
    return "null" if value is None else str(value).lower()


def block(mapping: dict[str, Any]) -> Iterator[str]:
    """The lines of a mapping. Inner mappings get lines of their own, unless they are `Commented` inline."""
    for key, entry in mapping.items():
        entry = entry if isinstance(entry, Commented) else Commented(entry, inline=False)
        value, remark = entry.value, f"  {comment(entry.comment)}" if entry.comment else ""
        items = value if isinstance(value, list) else [value]
        if entry.inline or not value or not all(isinstance(item, dict) for item in items):
            yield f"{inline(key)}: {inline(value)}{remark}"
            continue
        yield f"{inline(key)}:{remark}"
        for item in items:
            for index, line in enumerate(block(item)):
                yield ("  " if item is value else "    " if index else "  - ") + line


def uncommented(value: Any) -> Any:
    if isinstance(value, Commented):
        return uncommented(value.value)
    if isinstance(value, dict):
        return {key: uncommented(item) for key, item in value.items()}
    return [uncommented(item) for item in value] if isinstance(value, list) else value
