"""Writes YAML with comments, in which a user's names stay text whatever they hold."""

import io
import sys
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import CommentMark
from ruamel.yaml.representer import RoundTripRepresenter
from ruamel.yaml.tokens import CommentToken

_KEYWORDS = {"true", "false", "null", "yes", "no", "on", "off", "y", "n"}


@dataclass(frozen=True)
class Commented:
    """A value to write, with its comment and layout."""

    value: Any
    comment: str = ""
    """Written after the value."""
    inline: bool = True
    """Whether a mapping or a list stays on one line."""


class _Representer(RoundTripRepresenter):
    """Spells scalars so that a person, and a reader of YAML 1.1, take them as they are meant."""

    def represent_data(self, data: Any) -> Any:
        if data is None:
            return self.represent_scalar("tag:yaml.org,2002:null", "null")
        if isinstance(data, float) and abs(data) < 1e-4:
            return self.represent_scalar("tag:yaml.org,2002:float", f"{Decimal(repr(data)):f}")
        if isinstance(data, str) and (
            data.lower() in _KEYWORDS or data[:1] in "?:" or not data.isprintable()
        ):
            return self.represent_scalar("tag:yaml.org,2002:str", data, style='"')
        return super().represent_data(data)


def comment(text: str) -> str:
    """A comment that stays on one line."""
    return "# " + "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text).rstrip()


def inline(value: Any) -> str:
    """The value as YAML on one line."""
    return block({"key": Commented(value)})[0].removeprefix("key: ")


def block(mapping: dict[str, Any]) -> list[str]:
    """The lines of a mapping. Inner mappings get lines of their own, unless they are `Commented` inline."""
    yaml, text = YAML(), io.StringIO()
    yaml.Representer, yaml.width = _Representer, sys.maxsize
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(_node(mapping, False), text)
    return text.getvalue().splitlines()


def _node(value: Any, one_line: bool) -> Any:
    if isinstance(value, Commented):
        return _node(value.value, one_line or value.inline)
    if isinstance(value, dict):
        node: Any = CommentedMap((key, _node(item, one_line)) for key, item in value.items())
        for key, item in value.items():
            if isinstance(item, Commented) and item.comment and not one_line:
                token = CommentToken(f" {comment(item.comment)}", CommentMark(0))  # two spaces before it
                node.ca.items[key] = [None, None, token, None]
    elif isinstance(value, list | tuple):
        one_line = one_line or not all(isinstance(uncommented(item), dict) for item in value)
        node = CommentedSeq(_node(item, one_line) for item in value)
        for index, item in enumerate(value):
            if isinstance(item, Commented) and item.comment and not one_line:
                node.ca.items[index] = [CommentToken(f" {comment(item.comment)}", CommentMark(0)), None]
    else:
        return value.encode(errors="replace").decode() if isinstance(value, str) else value
    if one_line:
        node.fa.set_flow_style()
    return node


def uncommented(value: Any) -> Any:
    if isinstance(value, Commented):
        return uncommented(value.value)
    if isinstance(value, dict):
        return {key: uncommented(item) for key, item in value.items()}
    return [uncommented(item) for item in value] if isinstance(value, list) else value
