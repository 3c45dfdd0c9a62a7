"""The CPU of a container."""
