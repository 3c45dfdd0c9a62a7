"""What every control process shares: the SimPy environment, the nodes and the world."""
