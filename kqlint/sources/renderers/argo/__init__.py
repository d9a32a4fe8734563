"""Argo CD: what its Applications and ApplicationSets apply."""
