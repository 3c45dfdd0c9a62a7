"""A plain Go reverse proxy in front of ordinary Deployments."""
