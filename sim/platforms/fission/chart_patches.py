"""The edits of Fission's Helm release, or of the router's Deployment where no values are given."""

import math
import re

from pydantic import JsonValue

from sim.importers.documents import object_at
from sim.platforms.change import Change
from sim.platforms.deployment import (
    HPA_KEYS,
    DeploymentEditor,
    amounts,
    changed_amounts,
    set_amounts,
    set_variable,
)
from sim.platforms.edits import Edit
from sim.platforms.fission import chart
from sim.schema.units import parse_duration

_NAMESPACE = "fission"
_IDLE_CONNECTIONS = "proxy.transport.maxIdleConnsPerHost"
_GO_IDLE_CONNECTIONS = 2
_ROLLOUT = ("proxy.rollout.maxSurge", "proxy.rollout.maxUnavailable")


class ChartEditor:
    def __init__(self, change: Change, release: int) -> None:
        self._change, self._release = change, release
        self._values, self._router = change.manifest(None, "HelmValues"), change.manifest(None, "Deployment")
        self._namespace = (self._router and self._router.namespace) or _NAMESPACE

    @property
    def _edit(self) -> Edit:
        key = ("Helm", self._namespace, "fission")
        if key not in self._change.edits:
            edit = Edit(
                "Helm values", "fission-charts/fission-all", "fission", self._namespace, self._values, "helm"
            )
            tag = re.match(r"v?(1\.\d+\.\d+)", chart.image_tag(self._change.draft.manifests) or "")
            if (
                self._release == chart.MAIN
                and chart.tagged_release(self._change.draft.manifests) != chart.MAIN
            ):
                edit.resource = "./charts/fission-all"  # no repository has the main branch's chart
            else:
                edit.version = tag[1] if tag else f"1.{self._release}.0"
            edit.notes.append("Check the release's name, namespace and chart version with `helm list -A`.")
            self._change.edits[key] = edit
        return self._change.edits[key]

    def patch(self) -> None:
        change = self._change
        if (
            change.changed(None, _IDLE_CONNECTIONS)
            and change.after.proxy.transport.max_idle_conns_per_host < 0
        ):
            change.reject(None, _IDLE_CONNECTIONS, "Fission replaces a negative number by its default")
        if self._router and not self._values:
            self._patch_router()
        else:
            self._patch_scale()
            changed = changed_amounts(change, None, "proxy.", change.before.proxy, change.after.proxy)
            if changed:
                set_amounts(self._edit, ("router", "resources"), changed)
            for key in change.take(None, *_ROLLOUT) if self._reads("router.strategy", *_ROLLOUT) else ():
                self._set(f"router.strategy.rollingUpdate.{key.rpartition('.')[2]}", change.value(None, key))
        for key, value in chart.VALUES.items():
            if change.changed(None, key) and (None, key) not in change.taken:
                self._patch_value(key, value)

    def _set(self, name: str, value: JsonValue) -> None:
        self._edit.set(tuple(name.split(".")), value)

    def _reads(self, name: str, *keys: str, since: int | None = None) -> bool:
        """Whether the installed chart reads a value. If not, and one of `keys` needs it, a note says so."""
        since = chart.SECTIONS_SINCE[name] if since is None else since
        if self._release < since and (changed := self._change.changed(None, *keys)):
            self._change.notes.append(
                f"The chart of {chart.release_name(self._release)} cannot set {changed[0]}; "
                f"that needs {chart.release_name(since)}."
            )
        return self._release >= since

    def _patch_router(self) -> None:
        change = self._change
        router = DeploymentEditor(change, None, "router", self._namespace)
        readable = {
            key: v.variable for key, v in chart.VALUES.items() if v.variable and self._release >= v.since
        }
        router.patch_container({})
        router.patch_scale(change.after.proxy.replicas)
        for key in change.take(None, *readable):
            set_variable(router.edit, (*router.container, "env"), readable[key], self._value(key))

    def _value(self, key: str) -> JsonValue:
        value = self._change.value(None, key)
        if key == _IDLE_CONNECTIONS:
            return value or _GO_IDLE_CONNECTIONS  # what Go makes of 0, where Fission would take its default
        return int(value) if isinstance(value, float) and value.is_integer() else value

    def _patch_value(self, key: str, place: chart.ChartValue) -> None:
        change, value = self._change, self._value(key)
        if value is None or not self._reads(place.name, key, since=place.since):
            return
        change.take(None, key)
        if place.is_seconds:
            if (seconds := parse_duration(value)) % 1:
                change.reject(None, key, "the chart takes only whole seconds")
            value = int(seconds)
        self._set(place.name, value)
        if key.endswith("objectReaperInterval") and self._edit.get(*chart.POOLMGR_REAPER.split(".")):
            self._set(chart.POOLMGR_REAPER, value)
        elif key.endswith("endpointSliceCache.mode") and value == "on":
            self._set("executor.functionServices.enabled", True)
        elif key.startswith("proxy.termination."):  # the kubelet kills the router at its grace period
            termination = change.after.proxy.termination
            stated = self._edit.get("router", "terminationGracePeriodSeconds")
            grace_period = stated if isinstance(stated, int) else chart.router_termination(self._release)[2]
            if termination.pre_stop + termination.drain > grace_period:
                self._set(
                    "router.terminationGracePeriodSeconds",
                    math.ceil(termination.pre_stop + termination.drain),
                )

    def _patch_scale(self) -> None:
        change, before, proxy = self._change, self._change.before.proxy, self._change.after.proxy
        hpa_keys = [f"proxy.{key}" for key in HPA_KEYS if key != "hpa.behavior"]  # the chart has no behavior
        autoscaling = object_at(self._values and self._values.settings, "router", "autoscaling")
        is_enabled = bool(before.hpa or autoscaling.get("enabled"))
        # An HPA that never scaled for want of a request would start to, once there is one.
        would_wake = is_enabled and not before.cpu.request and proxy.cpu.request
        section = "router.autoscaling" if proxy.hpa else "router.replicas"
        if not self._reads(section, "proxy.replicas", *hpa_keys):
            return
        if not (change.take(None, "proxy.replicas", *hpa_keys) or would_wake):
            return
        self._set("router.replicas", proxy.hpa.min_replicas if proxy.hpa else proxy.replicas)
        if is_enabled or proxy.hpa:
            self._set("router.autoscaling.enabled", bool(proxy.hpa))
        if proxy.hpa:
            self._set("router.autoscaling.minReplicas", proxy.hpa.min_replicas)
            self._set("router.autoscaling.maxReplicas", proxy.hpa.max_replicas)
            self._set("router.autoscaling.targetCPUUtilizationPercentage", proxy.hpa.cpu_utilization)
            if not self._values:  # the chart's router has no request, and its HPA needs one
                cpu = {
                    key: amount for key, amount in amounts(proxy).items() if amount and key.startswith("cpu")
                }
                set_amounts(self._edit, ("router", "resources"), dict(cpu))
