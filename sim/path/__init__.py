"""What happens on every request: clients, CPU, admission, connections and pod queues."""

from sim.compiled import hide_unusable_extensions

hide_unusable_extensions()
