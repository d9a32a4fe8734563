"""Kyverno's ClusterPolicy and Policy. Its CEL kinds run with Kubernetes' own policies."""
