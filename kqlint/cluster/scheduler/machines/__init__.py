"""Pods held against the machines and accelerators that their selectors name. This needs no pool in view."""
