"""YAML text to plain data, with the line of every key.

The data is built from the parser's events, so that limits apply before anything is expanded and
every mistake gets a message of its own.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from sim.schema import limits
from sim.schema.errors import InputError

Steps = tuple[str | int, ...]
"""The path of keys and indexes from the top of some data to one value in it."""

_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER = re.compile(r"[-+]?[0-9](_?[0-9]){0,30}")
_REAL = re.compile(r"[-+]?([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})([eE][-+]?[0-9]{1,3})?")
_LINE_END = re.compile(r"\r\n|\r|\n")
_ASSUMED = re.compile(r"\s# *assumed\b", re.IGNORECASE)
_STANDARD_TAG = re.compile(r"tag:yaml\.org,2002:(str|int|float|bool|null|map|seq)")
_CHARACTERS_PER_NODE = 64
_TOO_MANY = f"the file expands to over {limits.YAML_NODES:,} values; use fewer aliases or entries"
_TOO_LONG = (
    f"the file has over {limits.YAML_ENTRIES:,} lines and commas; "
    "keep long traces and samples in files of their own, and use `count` for copies of a function"
)
_ADVICE = {
    "mapping values are not allowed": "check this line's indentation, and quote any text that has a colon",
    "could not find expected ':'": "write it as key: value, with a space after the colon",
    "expected <block end>": "indent it like the keys beside it",
    "expected ',' or": "close the bracket, or put a comma between its entries",
    "end of stream": "close the quote or the bracket",
    "unknown escape": "write a path with forward slashes, or in single quotes",
}


@dataclass(frozen=True)
class Document:
    """A parsed YAML file, with the line of each key."""

    data: Any
    lines: dict[Steps, int] = field(default_factory=dict)
    spellings: dict[Steps, str] = field(default_factory=dict)
    """Values that read as numbers or booleans, as typed: a name such as 1.10 must stay 1.10."""
    assumed: frozenset[int] = frozenset()
    """The lines whose comment marks them as a guess, as `sim init` does."""

    def line(self, steps: Steps) -> int | None:
        """The line of the value at `steps`, or else of its nearest parent."""
        return next(
            (self.lines[steps[:n]] for n in range(len(steps), 0, -1) if steps[:n] in self.lines), None
        )


@lru_cache(maxsize=32)
def parse(text: str, file: str) -> Document:
    """Parses YAML, or raises InputError naming `file`. The result is cached, so it must not be changed."""
    if text.count(",") + text.count("\n") > limits.YAML_ENTRIES:  # counted first, as parsing is slow
        raise InputError(_TOO_LONG, file)
    text = text.removeprefix("\ufeff").replace("\xa0", " ")
    text = re.sub(r"(?m)^```\w*[ \t]*$", "", text)  # copied along with a block of Markdown
    try:
        return _Builder(text, file).document()
    except MarkedYAMLError as error:
        unclosed = error.context_mark and re.search("flow|quoted|simple key", error.context or "")
        index = (error.context_mark if unclosed else error.problem_mark).line
        for number, line in enumerate(_LINE_END.split(text), 1):
            if number > index and re.match(r" *\t\s*[^\s#]", line):
                raise InputError("this line is indented with a tab; use spaces", file, number) from None
            if number <= index + 1 and line.lstrip().startswith("//"):
                raise InputError("a comment starts with #, not //", file, number) from None
        if "\t" in text:
            return parse(text.replace("\t", " "), file)
        problem = str(error.problem)
        advice = next(
            (fix for sign, fix in _ADVICE.items() if sign in problem), "check its quotes and colons"
        )
        raise InputError(f"this is not valid YAML ({problem}); {advice}", file, index + 1) from None
    except (YAMLError, ValueError, AssertionError, OverflowError):
        found = re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f]", text)
        if not found:
            raise InputError("this is not valid YAML; check its escapes and % lines", file) from None
        at = text.count("\n", 0, found.start()) + 1
        raise InputError(f"this line holds the control character {found[0]!r}; remove it", file, at) from None


def scalar(text: str) -> object:
    """The value of an unquoted scalar: null, a boolean, a number or text."""
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text)
    if _REAL.fullmatch(text) and math.isfinite(float(text)):
        return float(text)
    return text


@dataclass(frozen=True)
class _Anchored:
    value: Any
    nodes: int
    depth: int


class _Builder:
    """Builds a Document from the parser's events, and counts its size as it goes."""

    def __init__(self, text: str, file: str) -> None:
        self._text = text
        self._file = file
        self._events: Iterator[Any] = YAML(typ="safe", pure=True).parse(text)
        self._anchors: dict[str, _Anchored] = {}
        self._lines: dict[Steps, int] = {}
        self._spellings: dict[Steps, str] = {}
        self._nodes = 0
        self._deepest = 0

    def document(self) -> Document:
        data = None
        for event in self._events:
            if isinstance(event, events.NodeEvent):
                if data is not None and getattr(event, "value", None) != "":
                    raise self._error("a second YAML document starts here; remove the --- above it", event)
                data = self._node(event, ()) if data is None else data
        lines = enumerate(_LINE_END.split(self._text), 1)
        assumed = frozenset(number for number, line in lines if _ASSUMED.search(line))
        return Document(data, self._lines, self._spellings, assumed)

    def _error(self, problem: str, event: Any, steps: Steps = ()) -> InputError:
        return InputError(problem, self._file, event.start_mark.line + 1, ".".join(map(str, steps)) or None)

    def _count(self, nodes: int, depth: int, event: Any) -> None:
        self._nodes += nodes
        self._deepest = max(self._deepest, depth)
        if depth > limits.YAML_DEPTH:
            raise self._error(f"this is nested over {limits.YAML_DEPTH} deep; check the brackets", event)
        if self._nodes > limits.YAML_NODES:
            raise self._error(_TOO_MANY, event)

    def _node(self, event: Any, steps: Steps) -> Any:
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._error(
                    f"*{event.anchor} refers to no finished anchor; define &{event.anchor} above it",
                    event,
                    steps,
                )
            anchored = self._anchors[event.anchor]
            self._count(anchored.nodes, len(steps) + anchored.depth, event)
            return anchored.value
        if event.tag and not _STANDARD_TAG.fullmatch(str(event.tag)):
            raise self._error(f"the tag {event.tag} is not supported; remove it", event, steps)
        nodes_before, deepest_before, self._deepest = self._nodes, self._deepest, 0
        self._count(1 + len(getattr(event, "value", "")) // _CHARACTERS_PER_NODE, len(steps), event)
        value: Any
        if isinstance(event, events.MappingStartEvent):
            value = self._mapping(steps)
        elif isinstance(event, events.SequenceStartEvent):
            value = self._sequence(steps, bool(event.flow_style))
        elif event.style or str(event.tag).endswith(":str"):
            value = event.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # JSON's pairs
        else:
            value = scalar(event.value)
            if value is not None and not isinstance(value, str):
                self._spellings[steps] = event.value
        if event.anchor:
            self._anchors[event.anchor] = _Anchored(
                value, self._nodes - nodes_before, self._deepest - len(steps)
            )
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _mapping(self, steps: Steps) -> dict[str, Any]:
        own: dict[str, Any] = {}
        while not isinstance(event := next(self._events), events.MappingEndEvent):
            if not isinstance(event, events.ScalarEvent):
                raise self._error("a key must be a word; fill in any {{ template }} first", event, steps)
            key = event.value
            if own and self._splits_a_number(event):
                raise self._comma_error(event, (*steps, next(reversed(own))))
            if key in own:
                first = self._lines[*steps, key]
                raise self._error(f"this key is also on line {first}; keep one of them", event, (*steps, key))
            self._lines[*steps, key] = event.start_mark.line + 1
            own[key] = self._node(next(self._events), (*steps, key))
        merged = own.pop("<<", [])
        for other in merged if isinstance(merged, list) else [merged]:
            if not isinstance(other, dict):
                raise InputError(
                    "a merge key takes a mapping; write <<: *NAME",
                    self._file,
                    self._lines[*steps, "<<"],
                    "<<",
                )
            own = other | own
        return own

    def _sequence(self, steps: Steps, in_brackets: bool) -> list[Any]:
        items: list[Any] = []
        starts = []
        while not isinstance(event := next(self._events), events.SequenceEndEvent):
            self._lines[*steps, len(items)] = event.start_mark.line + 1
            items.append(self._node(event, (*steps, len(items))))
            starts.append(event)
        if in_brackets:
            # [10,20,40] is three numbers, but [0,5s, 1s] and [1,000] hold a number with a comma in it.
            tight = [self._splits_a_number(start) for start in starts[1:]]
            in_pairs = not all(tight) and not any(a and b for a, b in pairwise(tight))
            for start, is_tight in zip(starts[1:], tight, strict=True):
                if is_tight and (in_pairs or re.match("0[0-9]", getattr(start, "value", ""))):
                    raise self._comma_error(start, steps, "; between entries, put a space after it")
        return items

    def _splits_a_number(self, event: Any) -> bool:
        at = event.start_mark.index
        return bool(re.fullmatch("[0-9],[0-9]", self._text[max(at - 2, 0) : at + 1]))

    def _comma_error(self, event: Any, steps: Steps, more: str = "") -> InputError:
        at = event.start_mark.index
        before = re.split(r"[^\w.]", self._text[max(at - 20, 0) : at - 1])[-1]
        problem = "has a comma; write decimals with a point, and no thousands separator"
        return self._error(f"{before},{getattr(event, 'value', '')} {problem}{more}", event, steps)
