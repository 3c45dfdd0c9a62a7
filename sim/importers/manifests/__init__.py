"""Kubernetes objects and Helm values, as YAML or JSON."""

import re
from collections.abc import Iterator
from typing import Any

from sim.importers.documents import list_at, text_at
from sim.importers.manifests import fission, knative, kubernetes
from sim.importers.manifests.manifest import Manifest, typed
from sim.importers.manifests.yaml_documents import yaml_documents
from sim.importers.text import InputFile

__all__ = ["Manifest", "find_manifests"]

_LOOKS_LIKE_ONE = re.compile(
    r"""(?m)^[ -]*+["']?(?:kind|apiVersion)["']?: |"apiVersion": ?"|^(?:router|executor):"""
)


def find_manifests(file: InputFile) -> list[Manifest]:
    """Empty if the file does not look like one; raises InputError if it does and cannot be read."""
    if not _LOOKS_LIKE_ONE.search(file.head):
        return []
    found = []
    for line, document in yaml_documents(file.plain):
        for manifest in _read(document):
            manifest.line, manifest.settings = line, typed(manifest.settings)
            found.append(manifest)
    return found


def _read(document: Any) -> Iterator[Manifest]:
    items = document if isinstance(document, list) else list_at(document, "items")
    for item in items:
        yield from _read(item)
    if items or not isinstance(document, dict):
        return
    known = [manifest for reader in (knative, fission, kubernetes) for manifest in reader.read(document)]
    yield from known
    if not known and (kind := text_at(document, "kind")):
        yield Manifest("kubernetes", kind, text_at(document, "metadata", "name") or text_at(document, "name"))
