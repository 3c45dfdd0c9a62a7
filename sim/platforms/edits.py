"""The edits to one Kubernetes object or Helm release, and the patch that makes them."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Literal

from sim.importers.documents import Object
from sim.importers.manifests.manifest import Manifest, typed

PatchType = Literal["merge", "strategic", "json", "create", "helm"]


@dataclass(frozen=True)
class Entry:
    """As a step of a path: the entry of a list whose `key` is `value`."""

    value: str
    key: str = "name"


Path = tuple[str | int | Entry, ...]


@dataclass
class Edit:
    """A JSON merge patch replaces a list whole, so an edit inside one makes this a JSON patch instead."""

    title: str
    resource: str
    """The kind as kubectl takes it, or Helm's chart."""
    name: str
    namespace: str
    manifest: Manifest | None = None
    type: PatchType = "merge"
    version: str | None = None
    """The chart's version, without which Helm would upgrade to the latest."""
    notes: list[str] = field(default_factory=list)
    document: Object = field(default_factory=dict)
    """The object as it stands, as far as it is known."""
    values: dict[Path, Any] = field(default_factory=dict)
    """The new values. None removes a field."""

    def __post_init__(self) -> None:
        if self.manifest:
            self.document = typed(self.manifest.document, keep_quoted=True)

    def get(self, *path: str | int | Entry) -> Any:
        """The value after the edits so far."""
        if path in self.values:
            return self.values[path]
        node: Any = self.document
        for step in path:
            node = None if (key := _key(node, step)) is None else node[key]
        return node

    def set(self, path: Path, value: Any) -> None:
        """Does nothing if the manifest has that value already."""
        if not self.manifest or self.get(*path) != value:
            self.values[path] = value
            if self.type == "merge" and not all(isinstance(step, str) for step in path):
                self.type = "json"

    def body(self) -> Object | list[Object]:
        if self.type == "json":
            document = deepcopy(self.document)
            operations = [
                op for path, value in self.values.items() for op in _operations(document, path, value)
            ]
            return [
                op
                for index, op in enumerate(operations)
                if op["op"] != "test" or op not in operations[:index]
            ]
        body: Object = {}
        for path, value in self.values.items():
            _merge_into(body, path, value)
        return _without_nulls(body) if self.type == "create" else body


def _key(node: Any, step: str | int | Entry) -> Any:
    """The key or index at which a mapping or list has this step; None if it has not."""
    if isinstance(step, str):
        return step if isinstance(node, dict) and node.get(step) is not None else None
    items = node if isinstance(node, list) else []
    if isinstance(step, int):
        return step if step < len(items) else None
    return next(
        (i for i, item in enumerate(items) if isinstance(item, dict) and item.get(step.key) == step.value),
        None,
    )


def _nested(path: Path, value: Any) -> Any:
    """The smallest structure that has the value at this path."""
    for step in reversed(path):
        value = [{step.key: step.value} | value] if isinstance(step, Entry) else {step: value}
    return value


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return value


def _merge_into(body: Object, path: Path, value: Any) -> None:
    """For a strategic merge patch too, in which the entries of a list merge by name."""
    if value is None and isinstance(path[-1], Entry):
        value = {"$patch": "delete"}
    node: Any = body
    for depth, step in enumerate(path):
        if (key := _key(node, step)) is None or depth == len(path) - 1:
            rest = _nested(path[depth:], value)
            if isinstance(step, Entry):
                node.extend(rest)
            else:
                node.update(rest)
            return
        node = node[key]


def _operations(document: Object, path: Path, value: Any) -> Iterator[Object]:
    """The operations of RFC 6902 that set one value, which is set in `document` too."""
    node: Any = document
    pointer, depth = "", 0
    while (key := _key(node, step := path[depth])) is not None:
        here = f"{pointer}/{_escaped(key)}"
        if isinstance(step, Entry):  # the live list may be in another order
            yield {"op": "test", "path": f"{here}/{step.key}", "value": step.value}
        if depth == len(path) - 1 or not isinstance(
            node[key], dict if isinstance(path[depth + 1], str) else list
        ):
            break
        node, pointer, depth = node[key], here, depth + 1
    if value is None:
        if key is not None:
            del node[key]
            yield {"op": "remove", "path": here}
        return
    new = _nested(path[depth:], _without_nulls(value))
    if not isinstance(step, Entry):
        node[step] = deepcopy(new[step])
        yield {"op": "add", "path": f"{pointer}/{_escaped(step)}", "value": new[step]}
    elif key is None:
        node.append(deepcopy(new[0]))
        yield {"op": "add", "path": f"{pointer}/-", "value": new[0]}
    else:
        node[key] = deepcopy(new[0])
        yield {"op": "replace", "path": here, "value": new[0]}


def _escaped(key: object) -> str:
    return str(key).replace("~", "~0").replace("/", "~1")
