"""Application servers: how a pod accepts connections, and in which order it runs requests."""
