"""KServe's InferenceService, each component of which becomes a Knative Service."""
