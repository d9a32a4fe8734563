"""Kueue's rules for its own kinds and for its Configuration."""
