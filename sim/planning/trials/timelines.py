"""A run's timeline at the size that an answer keeps."""

import math
from statistics import fmean

from sim.planning.results import Timeline

_MOST_ROWS = 600


def thinned(timeline: Timeline) -> Timeline:
    """Merges neighbouring seconds into their last time, their worst latencies and their other means."""
    size = math.ceil(len(timeline.get("time_s", ())) / _MOST_ROWS)
    if size < 2:
        return timeline

    def merged(name: str, values: list[float | None]) -> float | None:
        known = [value for value in values if value is not None]
        if not known:
            return None
        return max(known) if name == "time_s" or name.endswith("_ms") else round(fmean(known), 6)

    return {
        name: [merged(name, column[start : start + size]) for start in range(0, len(column), size)]
        for name, column in timeline.items()
    }
