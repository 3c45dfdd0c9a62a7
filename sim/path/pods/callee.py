"""What a visit needs in order to call another function. `clients/calls.py` makes the calls."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sim.path.pods.visit import Visit


class Call:
    """A call under way. It ends with the visit's `call_ended`."""

    def orphan(self) -> None:
        """Nobody waits for the visit any longer. The call goes on, as the application does not notice."""
        raise NotImplementedError

    def cancel(self) -> None:
        """The visit's pod has died, which closes the call's connection."""
        raise NotImplementedError


class Callee:
    """One entry of a function's `calls`."""

    def call(self, visit: Visit) -> Call:
        raise NotImplementedError
