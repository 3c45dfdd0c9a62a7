"""The discrete-event kernel: clock, queues, random streams and histograms. It knows nothing about pods."""

from sim.compiled import hide_unusable_extensions

hide_unusable_extensions()
