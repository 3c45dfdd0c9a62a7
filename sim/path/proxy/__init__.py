"""A request inside the proxy: replicas, admission and the choice of a pod."""
