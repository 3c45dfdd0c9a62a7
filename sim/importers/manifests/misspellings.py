"""Fields that upstream does not read, because they are misspelt or in the wrong section."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches

from sim.importers.documents import Object

_SIMILARITY = 0.85


def closest(name: str, known: Iterable[str]) -> str | None:
    """The known name of which this one is a likely misspelling."""
    by_lower_case = {each.lower(): each for each in known}
    matches = get_close_matches(name.lower()[:200], by_lower_case, 1, _SIMILARITY)
    return by_lower_case[matches[0]] if matches else None


def stray_fields(sections: Mapping[str, tuple[Object, Iterable[str]]]) -> Iterator[str]:
    """A warning for each one. `sections` has, by path, a section and the fields that belong in it."""
    homes = {name: path for path, (_, names) in sections.items() for name in names}
    for path, (section, _) in sections.items():
        for name in section:
            if homes.get(name) != path and (meant := closest(name, homes)):
                yield f"{path}.{name} is no field, so it sets nothing; write {homes[meant]}.{meant}"
