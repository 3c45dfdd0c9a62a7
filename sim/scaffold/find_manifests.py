"""Finds the Kubernetes objects and Helm values in a YAML or JSON file."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from sim.importers.documents import Object, list_at, text_at
from sim.importers.manifests import kubernetes
from sim.importers.manifests.manifest import Manifest, typed
from sim.importers.manifests.misspellings import closest
from sim.importers.manifests.yaml_documents import yaml_documents
from sim.importers.text import InputFile
from sim.platforms import plugin_for
from sim.schema.platforms import NAMES

_LOOKS_LIKE_ONE = re.compile(
    r"""(?m)^[ -]*+["']?(?:kind|apiVersion)["']?: |"(?:(?:apiVersion|imageTag)": ?"|router": ?\{)"""
    r"|^(?:router|executor|fetcher|imageTag|kubernetesClientQPS):"
)
_KINDS_READ = (
    "Service",
    "Function",
    "Environment",
    "ConfigMap",
    "Deployment",
    "HorizontalPodAutoscaler",
    "InferenceService",
)


def find_manifests(file: InputFile) -> list[Manifest]:
    """Empty if the file does not look like a manifest; raises InputError if it does and cannot be read."""
    return list(_parsed(file.plain, file.name)) if _LOOKS_LIKE_ONE.search(file.head) else []


@lru_cache(maxsize=256)
def _parsed(text: str, file: str) -> tuple[Manifest, ...]:
    """Cached, because the loader stacks an experiment's layers several times and YAML is slow to parse."""
    found = []
    for line, document in yaml_documents(text):
        for manifest in _read(document):
            manifest.file, manifest.line, manifest.settings = file, line, typed(manifest.settings)
            found.append(manifest)
    return tuple(found)


def _read(document: Any) -> Iterator[Manifest]:
    items = document if isinstance(document, list) else list_at(document, "items")
    for item in items:
        yield from _read(item)
    if items or not isinstance(document, dict):
        return
    found = [manifest for name in NAMES for manifest in plugin_for(name).read_manifest(document)]
    found += kubernetes.read(document, _proxy_platforms())
    for manifest in found or _unread(document):
        manifest.document = document
        manifest.name = manifest.name and str(manifest.name)
        yield manifest


def _unread(document: Object) -> list[Manifest]:
    """An object that no reader takes, with a warning if that is for a slip in its kind."""
    kind, name = text_at(document, "kind"), text_at(document, "metadata", "name") or text_at(document, "name")
    if kind is None:
        problem = "it has no kind, so it is left out"
        return (
            [Manifest("kubernetes", "object", name, warnings=[problem])] if "apiVersion" in document else []
        )
    meant = closest(kind, _KINDS_READ)
    warnings = (
        [] if meant in (None, kind) else [f"its kind is {kind}, so it is left out; did you mean {meant}?"]
    )
    return [Manifest("kubernetes", kind, name, warnings=warnings)]


def _proxy_platforms() -> dict[str, str]:
    """The platform of each proxy, by the name of its Deployment."""
    return {deployment: name for name in NAMES if (deployment := plugin_for(name).proxy_deployment)}
