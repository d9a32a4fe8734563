"""Topology-aware scheduling: Kueue picks the racks and nodes itself, and admits only what fits on them."""
