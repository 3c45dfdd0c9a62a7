"""Finds the Kubernetes objects and Helm values in a YAML or JSON file."""

import re
from collections.abc import Iterator
from typing import Any

from sim.importers.documents import list_at, text_at
from sim.importers.manifests import kubernetes
from sim.importers.manifests.manifest import Manifest, typed
from sim.importers.manifests.yaml_documents import yaml_documents
from sim.importers.text import InputFile
from sim.platforms import plugin_for
from sim.schema.platforms import NAMES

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
    known = [manifest for name in NAMES for manifest in plugin_for(name).read_manifest(document)]
    known += kubernetes.read(document, proxy_platforms())
    yield from known
    if not known and (kind := text_at(document, "kind")):
        yield Manifest("kubernetes", kind, text_at(document, "metadata", "name") or text_at(document, "name"))


def proxy_platforms() -> dict[str, str]:
    """The platform of each proxy, by the name of its Deployment."""
    return {deployment: name for name in NAMES if (deployment := plugin_for(name).proxy_deployment)}
