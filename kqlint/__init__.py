"""Tells you what a Kubernetes cluster with Kueue will do with a manifest, before you apply it."""

__version__ = "0.1.0"
