"""A batcher in each of a function's pods, as KServe's agent is."""

from pydantic import Field, model_validator

from sim.schema.base import PositiveCount, PositiveDuration, Settings
from sim.schema.errors import SettingError
from sim.schema.units import Duration

_KSERVE_SIZE = "maxBatchSize"


class Batch(Settings):
    """Requests wait for a batch, which the application serves as one request. A pod runs one at a time."""

    max_size: PositiveCount = Field(default=32, le=100_000)
    """A batch leaves once it has this many items. KServe's `maxBatchSize` is the same key."""
    max_latency: PositiveDuration = 5.0
    """A batch that is not full leaves this long after its first request was taken in."""
    per_item: Duration = 0.0
    """A batch takes `serviceTime`, and this for each item in it."""
    items_per_request: PositiveCount = 1
    """The `instances` in one request. A request is never split between batches."""

    @classmethod
    def canonical_key(cls, key: str) -> str:
        return "maxSize" if key == _KSERVE_SIZE else key

    @model_validator(mode="before")
    @classmethod
    def _one_spelling(cls, value: object) -> object:
        if not isinstance(value, dict):
            return value
        if {_KSERVE_SIZE, "maxSize"} <= value.keys():
            raise SettingError(_KSERVE_SIZE, "this is the same key as maxSize; remove one")
        return {cls.canonical_key(key): item for key, item in value.items()}

    @property
    def requests(self) -> int:
        """The number of requests that fills a batch."""
        return -(-self.max_size // self.items_per_request)

    @property
    def per_request(self) -> float:
        """The seconds that each request adds to its batch."""
        return self.per_item * self.items_per_request
