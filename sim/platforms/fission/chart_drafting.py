"""Turns the values of Fission's Helm chart, and the router's Deployment, into an experiment's settings."""

from dataclasses import replace
from functools import reduce

from sim.importers.manifests.draft import Draft, Reader
from sim.importers.manifests.manifest import Manifest, merged
from sim.importers.manifests.workloads import add_proxy_hpas, limit_drain, move_hpa, move_proxy_deployment
from sim.platforms.fission import chart

_FETCHER_DEFAULTS = {"sidecar.cpu.request": "10m", "sidecar.memory.request": "16Mi"}
_CHART_MAX_REPLICAS = 3
_FIRST_WITH_UNTAP_LEAK = 25
"""That release also began to measure only the function's container for its HPA."""


def add(draft: Draft, manifests: list[Manifest], release: int) -> None:
    if files := [each for each in manifests if each.kind == "HelmValues"]:
        values = replace(
            files[-1],
            settings=reduce(merged, (each.settings for each in files)),
            document=reduce(merged, (each.document for each in files)),
        )
        _add_values(draft, draft.read(values), release)
    for manifest in manifests:
        if manifest.kind == "Deployment":
            _add_router(draft, draft.read(manifest), release)
    add_proxy_hpas(draft, manifests)
    if tagged := [each for each in manifests if chart.tagged_release([each]) is not None]:
        _check_release(draft, tagged[-1], release)


def _check_release(draft: Draft, manifest: Manifest, release: int) -> None:
    tag, model = chart.image_tag([manifest]), chart.model_of(release)
    if chart.modelled_release(draft.release) != chart.modelled_release(model):
        draft.warn(manifest, f"it installs {tag}, but the model is of {draft.release}; use {model}")
    elif 10 < release < _FIRST_WITH_UNTAP_LEAK:
        draft.system.state("fission.router.untapLeak", False, manifest)
        draft.system.state("fission.executor.hpaCountsSidecar", True, manifest)
        draft.warn(manifest, f"{tag} has no model of its own; {model} stands in, without its untap leak")
    elif not 10 <= (chart.tagged_release([manifest]) or 0) <= chart.LATEST:
        draft.warn(manifest, f"{tag} has no model of its own; {model} stands in")


def _add_values(draft: Draft, reader: Reader, release: int) -> None:
    system = draft.system
    reader.drop("imageTag")
    for name, since in (chart.SECTIONS_SINCE | {v.name: v.since for v in chart.VALUES.values()}).items():
        if release < since and not (name == "router.replicas" and reader.left.get(name) == 1):
            reason = f"the chart of {chart.release_name(release)} ignores this, which came with"
            reader.refuse(f"{reason} {chart.release_name(since)}", name)
    move_proxy_deployment(reader, "router.", draft)
    system.cover(reader.manifest, ["proxy.hpa"])
    if reader.left.pop("router.deployAsDaemonSet", False):
        draft.warn(reader.manifest, "a router runs on every node; set proxy.replicas to your number of nodes")
        reader.skip("the router is a DaemonSet", "router.autoscaling")
    if reader.left.pop("router.autoscaling.enabled", False):
        reader.left.setdefault("router.autoscaling.maxReplicas", _CHART_MAX_REPLICAS)
        move_hpa(draft, reader, system, "router.autoscaling.", "targetCPUUtilizationPercentage")
    reader.skip("autoscaling is not enabled", "router.autoscaling")
    if reader.left.pop("executor.functionServices.enabled", True) is False:
        system.state("fission.router.endpointSliceCache.mode", "off", reader.manifest)
        reader.skip("executor.functionServices is not enabled", "router.endpointSliceCache")
    if chart.POOLMGR_REAPER in reader.left:
        reader.left["executor.objectReaperInterval"] = reader.left.pop(chart.POOLMGR_REAPER)
    for key, value in chart.VALUES.items():
        if release >= value.since:
            _move(draft, reader, value.name, key)
    _add_fetcher(draft, reader)
    pre_stop, drain, grace_period = chart.router_termination(release)
    reader.left.setdefault("router.terminationGracePeriodSeconds", grace_period)
    limit_drain(reader, "router.terminationGracePeriodSeconds", system, pre_stop, drain)


def _add_fetcher(draft: Draft, reader: Reader) -> None:
    """The fetcher is a sidecar of every pod that runs an Environment's image."""
    for key, name in chart.FETCHER.items():
        amount = reader.left.get(name) or _FETCHER_DEFAULTS.get(key)
        for function in draft.functions if amount else ():
            has_fetcher = function.get("fission.executor") != "container"
            if has_fetcher and (problem := function.state(key, amount, reader.manifest)):
                reader.refuse(problem, name)
        reader.drop(name)


def _add_router(draft: Draft, reader: Reader, release: int) -> None:
    move_proxy_deployment(reader, "", draft)
    _move(draft, reader, "preStop", "proxy.termination.preStop")
    for key, value in chart.VALUES.items():
        if value.variable and release >= value.since:
            _move(draft, reader, f"env.{value.variable}", key)
    limit_drain(reader, "terminationGracePeriodSeconds", draft.system, *chart.router_termination(release)[:2])


def _move(draft: Draft, reader: Reader, name: str, key: str) -> None:
    value = reader.left.get(name)
    if key.endswith("maxIdleConnsPerHost") and isinstance(value, int) and value <= 0:
        reader.drop(name)  # the release's default, where Go's 0 would be 2
    if chart.VALUES[key].is_seconds and isinstance(value, int):
        value = f"{value}s"
    reader.move(name, draft.system, key, value)
