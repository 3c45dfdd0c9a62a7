"""Connects each function's `calls` to the functions that they name."""

from sim.control.platform import Platform
from sim.path.clients.calls import PlatformCallee
from sim.path.clients.load_generator import Target, Tenants
from sim.path.clients.tally import TallyHolder, Traffic
from sim.path.pods.callee import Callee
from sim.schema.calls import Call
from sim.schema.load import Load

CALLS = ""
"""In place of a load's name: the requests that functions send. No load can have this name."""


class Calls:
    def __init__(self, platform: Platform) -> None:
        self.accounts: dict[str, TallyHolder] = {}
        """By the function that is called."""
        self._platform = platform
        self._traffic = Traffic(platform.world.clock)
        for revisions in platform.functions.revisions.values():
            for pods in revisions:
                if calls := pods.settings.calls:
                    callees = [self._callee(f"{pods.key}.calls.{n}", call) for n, call in enumerate(calls)]
                    pods.spec.set_callees(callees)

    def _callee(self, name: str, call: Call) -> Callee:
        """A function with copies is called in turn."""
        world, copies = self._platform.world, self._platform.functions.by_name[call.function]
        account = self.accounts.setdefault(call.function, TallyHolder())
        tenants = Tenants([Target(copy.backend, account, None) for copy in copies], None)
        load = Load.model_construct(
            name=name, function=call.function, timeout=call.timeout, retries=call.retries, method="POST"
        )
        return PlatformCallee(
            world.site_for_calls(call.function), self._traffic, load, world.streams, tenants
        )
