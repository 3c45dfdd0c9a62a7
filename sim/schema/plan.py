"""What `sim plan` may change."""

from pydantic import JsonValue

from sim.schema.base import Settings


class Plan(Settings):
    vary: dict[str, list[JsonValue]]
    """The values to try for each dotted key."""
