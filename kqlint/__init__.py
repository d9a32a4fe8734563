"""Tells you what a Kubernetes cluster with Kueue will do with a manifest, before you apply it."""
