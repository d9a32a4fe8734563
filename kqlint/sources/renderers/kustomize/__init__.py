"""Leaf overlays, built by the real kustomize and traced back to the lines that they were written on."""
