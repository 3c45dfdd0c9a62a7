"""The control plane, as SimPy processes."""
