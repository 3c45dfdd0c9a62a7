"""Kubernetes: Deployments, their pods and the HorizontalPodAutoscaler."""
