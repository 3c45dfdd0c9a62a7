"""What every part of the request path builds on: jobs, stages, servers and causes of failure."""
