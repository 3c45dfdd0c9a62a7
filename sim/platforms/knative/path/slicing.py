"""How activators divide a revision's pods among themselves (pkg/activator/net/throttler.go).

Activators never talk to each other: each works out its part from its own place in their sorted list.
"""

from typing import Final

UNLIMITED: Final = 1 << 62
UNKNOWN: Final = -1
"""The index of an activator that has never been in the revision's path."""


def assign(pods: int, activators: int, index: int, concurrency: int, shared: bool) -> list[tuple[int, int]]:
    """The places of this activator's pods in sorted order, each with the slots that it may use there.

    `shared` is the rule from before June 2023, under which every activator used part of each leftover pod.
    """
    if concurrency == 0 or pods <= 1 or activators == 1 or index == UNKNOWN:
        return [(pod, concurrency or UNLIMITED) for pod in range(pods)]
    if activators > pods:
        return [(index % pods, concurrency)]
    size = pods // activators
    leftover = range(size * activators, pods)
    own = [(pod, concurrency) for pod in range(index * size, (index + 1) * size)]
    if shared:
        return own + [(pod, (concurrency + activators - 1) // activators) for pod in leftover]
    return own + [(pod, concurrency) for pod in leftover[index : index + 1]]


def capacity(pods: int, concurrency: int, divided_among: int = 1) -> int:
    """Requests that an activator lets through at once to these pods, which it may share with others."""
    if pods == 0:
        return 0
    return max(1, concurrency * pods // divided_among) if concurrency else UNLIMITED
