"""Kubernetes basics: manifests, quantities, selectors, taints, pods and schemas."""
