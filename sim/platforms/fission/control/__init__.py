"""Fission's executor: warm pools, specialization, Deployments and the reaper."""
