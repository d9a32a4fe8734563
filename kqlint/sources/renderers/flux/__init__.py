"""Flux: what its Kustomizations and HelmReleases apply."""
