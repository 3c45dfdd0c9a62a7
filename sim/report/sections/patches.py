"""A plan's changes and patches as sections of its page, and as the files that `--out` writes."""

from collections.abc import Iterator

from sim.planning.results import Plan
from sim.report.format.tables import Table
from sim.report.format.text import setting
from sim.report.render.document import Section

APPLY_SCRIPT = "apply.sh"

_MOST_SHOWN = 6
_SIGNATURE = "# Written by `sim plan`."
_SCRIPT = f"""#!/bin/sh
{_SIGNATURE} It changes the cluster of your current kubectl context; read plan.md first.
set -e
cd "$(dirname "$0")"
"""


def change_section(answer: Plan) -> Section:
    """Each setting under upstream's name for it, where it has one."""
    shown = answer.changes[:_MOST_SHOWN]
    resources = list(dict.fromkeys(each.resource for each in answer.changes))
    rows = [
        [
            f"{each.field} of {each.resource}" if each.field and resources[1:] else each.field or each.key,
            setting(each.before),
            setting(each.after),
        ]
        for each in shown
    ]
    heading = resources[0] if len(resources) == 1 and resources[0] else "setting"
    note = f"And {len(answer.changes) - len(shown)} more, below." if answer.changes[_MOST_SHOWN:] else ""
    table = Table("", [heading, "before", "after"], rows, prose=("before", "after"), note=note)
    return Section("The change", tables=[table] if rows else [])


def all_changes_section(answer: Plan) -> Section:
    rows = [
        [each.key, each.field or "", setting(each.before), setting(each.after)] for each in answer.changes
    ]
    headers = ["setting", "upstream's name", "before", "after"]
    tables = [Table("", headers, rows, prose=headers)] if rows[_MOST_SHOWN:] else []
    return Section("Every change", tables=tables)


def patch_sections(answer: Plan) -> Iterator[Section]:
    """Each note is given once, with the first patch that has it."""
    if answer.best and answer.changes and not answer.patches:
        yield Section("To apply it", ["The manifests have these settings already."])
    applied = [patch for patch in answer.patches if patch.command]
    seen: set[str] = set()
    for patch in (*applied[:_MOST_SHOWN], *(patch for patch in answer.patches if not patch.command)):
        notes = [note for note in patch.notes if note not in seen]
        seen.update(notes)
        commands = (patch.command or "").splitlines()
        yield Section(patch.title, notes, code=patch.text.splitlines(), commands=commands)
    if others := applied[_MOST_SHOWN:]:
        notes = [
            note for note in dict.fromkeys(n for patch in others for n in patch.notes) if note not in seen
        ]
        lead = f"`--out DIR` writes all {len(applied)} to DIR/patches, and DIR/apply.sh to apply them."
        yield Section(f"And {len(others)} more patches", [lead, *notes])


def patch_files(answer: Plan) -> dict[str, str]:
    """The script is written even when it is empty, so that an earlier plan's cannot be run by mistake."""
    commands = "".join(f"{patch.file_command}\n" for patch in answer.patches if patch.file_command)
    files = {patch.file: f"{_SIGNATURE}\n{patch.text}" for patch in answer.patches if patch.file}
    return files | {APPLY_SCRIPT: _SCRIPT + commands}
