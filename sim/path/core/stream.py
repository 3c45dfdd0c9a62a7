"""The base class of a response that is written chunk by chunk."""

from sim.path.core.job import Job


class Stream(Job):
    """A streamed response as the hops in front of its pod see it. No event marks a single chunk."""

    def is_open(self) -> bool:
        raise NotImplementedError

    def chunks_written(self) -> float:
        """The chunks that have followed the first byte, with the part of one that is under way."""
        raise NotImplementedError

    def chunk_time(self) -> float:
        """The seconds that a chunk takes at present."""
        raise NotImplementedError

    def last_write(self) -> float:
        """The time at which the pod last wrote to the response."""
        raise NotImplementedError
