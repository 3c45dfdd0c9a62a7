"""The YAML documents of a file, or of the code blocks in a Markdown page."""

import re
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from sim.importers.manifests.manifest import Unquoted
from sim.schema import limits
from sim.schema.errors import InputError

_FENCE = re.compile(r" {0,8}(?:```|~~~)")
_ADVICE = {"{{": "render the chart with `helm template` first", "\n\t": "indent with spaces, not tabs"}
_NOT_YAML = re.compile(r"\$ |(?:cat|kubectl) .*<<|EOF\s*$")


def yaml_documents(text: str) -> Iterator[tuple[int, Any]]:
    """Each document's first line and value, with scalars as text. As in kubectl, a key's last value wins."""
    if len(text) > limits.FILE_BYTES:
        raise InputError(
            f"this file is over {limits.FILE_BYTES // 2**20} MiB; keep only the objects to simulate"
        )
    yaml = YAML(typ="base", pure=True)
    try:
        for node in yaml.compose_all(_without_prose(text)):
            yield node.start_mark.line + 1, _Converter().value(node)
    except (YAMLError, RecursionError, ValueError, AssertionError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or "it cannot be parsed"
        advice = next((fix for sign, fix in _ADVICE.items() if sign in text), "correct it, or save it whole")
        raise InputError(
            f"this YAML is broken or cut off ({problem}); {advice}", line=mark and mark.line + 1
        ) from None


def _without_prose(text: str) -> str:
    """Blanks what surrounds the YAML, so that lines keep their numbers."""
    lines = ["" if _NOT_YAML.match(line) else line.rstrip() for line in text.split("\n")]
    fences = [index for index, line in enumerate(lines) if _FENCE.match(line)]
    if not fences or re.search(r"(?m)^(?:kind|apiVersion):", "\n".join(lines[: fences[0]])):
        return "\n".join(lines)
    kept = [""] * len(lines)
    for start, end in zip(fences[::2], [*fences[1::2], len(lines)], strict=False):
        block = lines[start + 1 : end]
        if any(re.match(r'\s*"?(?:kind|router)"?:', line) for line in block):
            kept[start:end] = ["---", *block]
    return "\n".join(kept)


class _Converter:
    def __init__(self) -> None:
        self._left = limits.YAML_NODES

    def value(self, node: Node, depth: int = 0) -> Any:
        self._left -= 1
        if self._left < 0 or depth > limits.YAML_DEPTH:
            raise InputError("this YAML is nested too deeply, or its aliases repeat too much; write it out")
        if isinstance(node, ScalarNode):
            if node.style:
                return node.value
            return None if node.value in ("", "~", "null") else Unquoted(node.value)
        if not isinstance(node, MappingNode):
            return [self.value(item, depth + 1) for item in node.value]
        found = {
            key.value: self.value(item, depth + 1) for key, item in node.value if isinstance(key, ScalarNode)
        }
        merged = found.pop("<<", [])
        for parent in merged if isinstance(merged, list) else [merged]:
            found = parent | found if isinstance(parent, dict) else found
        return found
