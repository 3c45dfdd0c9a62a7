"""Chooses the platform that a set of manifests is for, and has its plugin turn them into settings."""

from sim.importers.manifests.draft import Draft
from sim.importers.manifests.gateways import add_gateway
from sim.importers.manifests.manifest import Manifest
from sim.platforms import plugin_for
from sim.schema.experiment import Experiment
from sim.schema.platforms import NAMES

PLAIN_PLATFORM: str = Experiment.model_fields["platform"].default
"""The platform whose functions are plain Deployments."""

_AFFECT_CAPACITY = (
    *("InferenceGraph", "LLMInferenceService", "ScaledObject", "VerticalPodAutoscaler", "LimitRange"),
    *("DaemonSet", "StatefulSet", "Rollout", "Kustomization", "HelmRelease"),
)
_FUNCTION_KINDS = ("Service", "InferenceService", "Function", "Environment", "Deployment")


def _own_platform(manifest: Manifest) -> str | None:
    return manifest.tool if manifest.tool in NAMES else manifest.scales_proxy_of


def platform_of(manifests: list[Manifest]) -> str | None:
    """The platform of the first function, or else of the first object that belongs to one."""
    ordered = sorted(
        manifests, key=lambda manifest: manifest.kind not in ("Service", "InferenceService", "Function")
    )
    return next(filter(None, map(_own_platform, ordered)), None)


def draft_from(manifests: list[Manifest], platform: str, release: str | None) -> Draft:
    """The settings that the manifests state. `release` is the bundled model under them, if there is one."""
    draft = Draft(platform, release)
    usable: dict[object, Manifest] = {}
    for position, manifest in enumerate(manifests):
        own = PLAIN_PLATFORM if manifest.tool == "deployment" else _own_platform(manifest)
        if manifest.kind in _AFFECT_CAPACITY:
            draft.warn(manifest, "it is left out, because objects of this kind are not read")
        elif manifest.tool == "kubernetes" or (manifest.tool == "deployment" and own != platform):
            draft.ignored.append(f"{manifest.label}: objects of this kind are not read")
        elif own not in (None, platform):
            draft.warn(manifest, f"it is for {own}, which needs an experiment of its own")
        else:
            is_named = manifest.kind in _FUNCTION_KINDS and manifest.name
            identity = (manifest.label, manifest.namespace) if is_named else position
            if identity in usable:
                draft.warn(usable[identity], f"it is replaced by the one at {manifest.file}:{manifest.line}")
            usable[identity] = manifest
    plugin_for(platform).add_to_draft(draft, [each for each in usable.values() if each.tool != "gateway"])
    add_gateway(draft, [each for each in usable.values() if each.tool == "gateway"])
    return draft
