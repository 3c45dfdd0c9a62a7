"""What Fission does on every request: the index, the dial ladder, and the executor's cache."""

from sim.compiled import hide_unusable_extensions

hide_unusable_extensions()
