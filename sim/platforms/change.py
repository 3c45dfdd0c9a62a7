"""A change of settings, which a platform's plugin turns into edits of the objects that hold them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from pydantic import JsonValue

from sim.importers.manifests.draft import Draft
from sim.importers.manifests.manifest import Manifest
from sim.platforms.edits import Edit, PatchType
from sim.schema.experiment import Experiment
from sim.schema.function import Function

Key = tuple[str | None, str]
"""A function's name and a dotted key below it, or None and a dotted key of the whole experiment."""


def _overlap(first: str, second: str) -> bool:
    return f"{first}.".startswith(f"{second}.") or f"{second}.".startswith(f"{first}.")


@dataclass
class Change:
    before: Experiment
    """The system as it is deployed."""
    after: Experiment
    keys: dict[str | None, list[str]]
    """The dotted keys that change, by function; those of the whole experiment are under None."""
    draft: Draft
    """The experiment's manifests, if it lists any."""
    value: Callable[[Function | None, str], JsonValue]
    """The new value of a key, as a file would have it."""
    edits: dict[tuple[str, str, str], Edit] = field(default_factory=dict)
    """In the order in which they must be applied."""
    rejections: list[tuple[str, str]] = field(default_factory=list)
    """Each key whose value cannot be deployed, with the reason."""
    notes: list[str] = field(default_factory=list)
    taken: set[Key] = field(default_factory=set)

    def changed(self, function: Function | None, *keys: str) -> list[str]:
        """Those of these keys that change."""
        own = self.keys.get(function.name if function else None, ())
        return [key for key in keys if any(_overlap(key, each) for each in own)]

    def take(self, function: Function | None, *keys: str) -> list[str]:
        """As `changed`, for a caller that deals with them. Keys that nobody takes are listed apart."""
        name = function.name if function else None
        self.taken |= {
            (name, each) for each in self.keys.get(name, ()) for key in keys if _overlap(key, each)
        }
        return self.changed(function, *keys)

    def reject(self, function: Function | None, key: str, reason: str) -> None:
        self.rejections.append((self.after.key_of(function, key) if function else key, reason))

    def was(self, function: Function) -> Function:
        """The function as it is deployed."""
        return next((each for each in self.before.functions if each.name == function.name), function)

    def manifest(self, function: Function | None, *kinds: str) -> Manifest | None:
        """The object of one of these kinds that defines a function or, for None, the router or activator."""
        found: Iterable[Manifest] = (
            each for each in self.draft.manifests if self.draft.platform in (each.tool, each.scales_proxy_of)
        )
        if function:
            sections = (each for each in self.draft.functions if each.get("name") in (None, function.name))
            named_first = sorted(sections, key=lambda section: section.get("name") is None)
            found = named_first[0].manifests if named_first else ()
        return next((each for each in reversed(list(found)) if each.kind in kinds), None)

    def edit(
        self,
        kind: str,
        resource: str,
        name: str,
        manifest: Manifest | None,
        namespace: str = "default",
        patch_type: PatchType = "merge",
    ) -> Edit:
        """The one edit of an object. Its manifest, if there is one, overrides `name` and `namespace`."""
        stated = manifest and manifest.namespace
        name, namespace = (manifest and manifest.name) or name, stated or namespace
        key = (kind, namespace, name)
        if key not in self.edits:
            self.edits[key] = Edit(
                f"Patch for {kind} {name}", resource, name, namespace, manifest, patch_type
            )
            if not stated and namespace == "default":
                self.edits[key].notes.append(
                    "No manifest states a namespace, so the command assumes default."
                )
        return self.edits[key]
