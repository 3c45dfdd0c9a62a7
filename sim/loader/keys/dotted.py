"""Dotted keys such as `function.api.pods`, and the message for one that does not exist.

As steps, a key under `function` or `load` always has a name in second place, or `EVERY`.
"""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import zip_longest

from sim.loader.keys.shapes import NAMED, ROOT, Shape, shape_at
from sim.loader.yaml.document import Steps
from sim.schema.errors import InputError

EVERY = ""
"""In place of a name: all functions, or all loads."""

Names = Mapping[str, Sequence[str]]
"""The names under `function` and under `load`, in order."""

_LONGEST_KEY = 300
_KEYED_BY_DOTTED_KEY = ("sweep", "fit", "vary", "set", "values")
_MANIFEST = "this looks like a Kubernetes manifest; make an experiment of it with `sim init`"
_RESULT = "this looks like a result; open it with `sim report`"
_OTHER_FILES = {"apiVersion": _MANIFEST, "kind": _MANIFEST, "engine": _RESULT, "points": _RESULT}
_SYNONYMS = {
    "rps": "rate",
    "qps": "rate",
    "vus": "clients",
    "users": "clients",
    "concurrency": "clients",
    "replicas": "pods",
    "pods": "replicas",
    "router": "proxy",
    "activator": "proxy",
    "latency": "serviceTime",
    "slo": "thresholds",
}


def dotted(steps: Steps) -> str:
    return ".".join(str(step) for step in steps if step != EVERY)


def overlap(first: Steps, second: Steps) -> bool:
    """Whether one key is the other or lies under it, for some function or load."""
    return all(a == b or EVERY in (a, b) for a, b in zip(first, second, strict=False))


def narrower(first: Steps, second: Steps) -> Steps:
    """The more specific of two overlapping keys, step by step."""
    return tuple(b if a in (None, EVERY) and b is not None else a for a, b in zip_longest(first, second))


def for_each_name(steps: Steps, names: Names) -> list[Steps]:
    """Expands a key for all functions or loads into one for each name. Any other key stays as it is."""
    is_for_all = steps[0] in NAMED and steps[1:2] == (EVERY,)
    return [(steps[0], name, *steps[2:]) for name in (names[str(steps[0])] if is_for_all else ())] or [steps]


def parse_key(key: str, names: Names) -> Steps:
    """The steps of a dotted key. Raises InputError, with no file, for an unknown key or name."""
    if not isinstance(key, str) or not 0 < len(key) <= _LONGEST_KEY:
        raise InputError("write a dotted key such as proxy.replicas")
    parts = re.sub(r"\[(\d+)\]", r".\1", key.strip()).split(".")
    steps: Steps = ()
    shape = ROOT
    while parts:
        step: str | int
        if len(steps) == 1 and steps[0] in NAMED:
            step, parts = _take_name(key, str(steps[0]), parts, names)
        elif shape.kind == "section":
            whole = shape.spelling(".".join(parts))  # a prefixed annotation has dots of its own
            step, parts = (whole, []) if whole in shape.keys else (shape.spelling(parts[0]), parts[1:])
            if step not in shape.keys:
                raise InputError(unknown_key(step, steps, tuple(parts)), key=key)
        elif shape.kind == "mapping":
            taken = len(parts) if steps[-1] in _KEYED_BY_DOTTED_KEY else 1
            step, parts = ".".join(parts[:taken]), parts[taken:]
        elif shape.kind == "list" and parts[0].isdecimal():
            step, parts = int(parts[0]), parts[1:]
        elif shape.kind == "list":
            raise InputError(f"{dotted(steps)} is a list; count from 0, as in {dotted(steps)}.0", key=key)
        else:
            raise InputError(f"{dotted(steps)} holds a single value, so no key lies under it", key=key)
        steps, shape = (*steps, step), shape.below(step)
    return steps


def _take_name(key: str, section: str, parts: list[str], names: Names) -> tuple[str, list[str]]:
    known, entry = names[section], shape_at((section, EVERY))
    for length in range(len(parts), 0, -1):
        name, rest = ".".join(parts[:length]), parts[length:]
        if name in known and (name not in entry.keys or (rest and rest[0] in entry.keys)):
            return name, rest
    if parts[0] in entry.keys:
        return EVERY, parts
    if parts[0] == "*" and parts[1:]:
        return EVERY, parts[1:]
    if not known and parts[0] in (section, "0") and parts[1:]:
        return EVERY, parts[1:]
    if parts[0].isdecimal() and int(parts[0]) < len(known):
        return known[int(parts[0])], parts[1:]
    if parts[1:] and parts[1] in entry.keys and not nearest(parts[0], list(entry.keys)):
        choice = f"one of {', '.join(known[:10])}" if known else dotted((section, *parts[1:]))
        raise InputError(f"no {section} is named {parts[0]!r}; write {choice}", key=key)
    raise InputError(unknown_key(parts[0], (section, EVERY), tuple(parts[1:])), key=key)


def _bare(word: str) -> str:
    return re.sub(r"[-_\s]", "", word).lower()


def nearest(word: str, choices: Sequence[str], cutoff: float = 0.7) -> str | None:
    """The choice of which `word` is most likely a typo, ignoring case, dashes and underscores."""
    bare = {_bare(choice): choice for choice in choices}
    found = difflib.get_close_matches(_bare(word[:_LONGEST_KEY]), bare, n=1, cutoff=cutoff)
    return bare[found[0]] if found else None


def _walk(shape: Shape, steps: Steps) -> Iterator[Steps]:
    for key, below in shape.keys.items():
        yield (*steps, key)
        if not steps and key in NAMED:
            yield from _walk(below.below(EVERY), (key, EVERY))
        elif not below.is_distribution and key != "calibration":
            yield from _walk(below, (*steps, key))


@cache
def _paths_by_word() -> dict[str, list[Steps]]:
    """The full path of every key in the schema, by its last word."""
    paths: dict[str, list[Steps]] = {}
    for steps in _walk(ROOT, ()):
        paths.setdefault(_bare(str(steps[-1])), []).append(steps)
    return paths


def unknown_key(key: str, parent: Steps, rest: Steps = ()) -> str:
    """The message for an unknown key, with its likeliest fix. `rest` is what follows it in a dotted key."""
    known = list(shape_at(parent).keys)
    if not parent and key in _OTHER_FILES:
        return f"unknown key; {_OTHER_FILES[key]}"
    head, separator, tail = (*re.split(r"([:=.])", key, maxsplit=1), "", "")[:3]
    if separator and head.strip() in known:
        if separator != ".":
            return f"unknown key; write {head.strip()}: {tail.strip()}, with a colon and a space"
        return f"unknown key; dotted keys are for sweep, fit and --set, so here write {tail} under {head}"
    beside = nearest(key, known, cutoff=0.85) or _SYNONYMS.get(_bare(key))
    paths = _paths_by_word().get(_bare(key), [])
    if paths and beside not in known:
        ranked = sorted(
            paths, key=lambda path: (path[:1] != parent[:1], not overlap(path, parent), len(path))
        )
        close = [path for path in ranked if path[:1] == parent[:1]] or ranked
        choices = " or ".join(dotted((*path, *rest)) for path in close[:2])
        return f"unknown key at this level; did you mean {choices}?"
    if intended := beside if beside in known else nearest(key, known):
        return f"unknown key; did you mean {dotted((*parent, intended, *rest)) if rest else intended}?"
    if word := nearest(key, list(_paths_by_word()), cutoff=0.8):
        path = min(_paths_by_word()[word], key=lambda path: (path[:1] != parent[:1], len(path)))
        return f"unknown key; did you mean {dotted(path)}?"
    return f"unknown key; write one of {', '.join(known)}"
