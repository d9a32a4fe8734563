"""Rewrites manifests in place: Kueue v1beta1 to v1beta2, and the fixes that have one right answer."""
