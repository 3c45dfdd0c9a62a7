"""The settings that only one platform has."""

NAMES = ["go-proxy", "fission", "knative"]
"""The values of `platform`. Each has a package of the same name in `sim.platforms`."""

SECTIONS = ("fission", "knative")
"""The platforms that have settings of their own, at the top of a file and under a function."""
