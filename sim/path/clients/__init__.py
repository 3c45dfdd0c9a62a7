"""The load generators and their clients: open and closed loops, timeouts and retries."""
