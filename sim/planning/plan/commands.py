"""An edit as a patch's text, and as the kubectl or helm command that applies it."""

import json
import re
import shlex
import textwrap
from typing import Any

from sim.importers.yaml_text import block
from sim.planning.results import Patch
from sim.platforms.edits import Edit


def as_patch(edit: Edit, number: int) -> Patch:
    """`number` is its place in the order of applying."""
    body = edit.body()
    slug = re.sub(r"[^a-z0-9]+", "-", edit.title.lower().removeprefix("patch for "))[:100].strip("-")
    file = f"patches/{number:02}-{slug}.yaml"
    command, file_command = (_helm if edit.type == "helm" else _kubectl)(edit, body, file)
    source = [f"Make the same change in {edit.manifest.file}."] if edit.manifest else []
    return Patch(
        title=edit.title,
        text=as_yaml(body),
        file=file,
        command=command,
        file_command=file_command,
        notes=list(dict.fromkeys([*edit.notes, *source])),
    )


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def _kubectl(edit: Edit, body: Any, file: str) -> tuple[str, str]:
    if edit.type == "create":
        inline = f"printf %s {shlex.quote(_compact(body))} | kubectl apply -f -"
        return inline, shlex.join(["kubectl", "apply", "-f", file])
    # Joined to its kind, a name that starts with a dash cannot pass for an option.
    target = [f"{edit.resource}/{edit.name}"] if edit.name.startswith("-") else [edit.resource, edit.name]
    words = ["kubectl", "patch", *target, "-n", edit.namespace, "--type", edit.type]
    return shlex.join([*words, "-p", _compact(body)]), shlex.join([*words, "--patch-file", file])


def _helm(edit: Edit, body: Any, file: str) -> tuple[str, str]:
    # Without either flag Helm drops every earlier value, and with --reuse-values a null removes nothing.
    reuse = "--reset-then-reuse-values" if None in edit.values.values() else "--reuse-values"
    version = ["--version", edit.version] if edit.version else []
    words = ["helm", "upgrade", edit.name, edit.resource, "-n", edit.namespace, *version, reuse]
    values = [word for key, value in body.items() for word in ("--set-json", f"{key}={_compact(value)}")]
    return shlex.join([*words, *values]), shlex.join([*words, "-f", file])


def as_yaml(document: Any) -> str:
    """A mapping, or a JSON patch's list of operations."""
    return textwrap.dedent("".join(f"{line}\n" for line in block({"patch": document})[1:]))
