"""Seeded random clusters, to be recorded and compared with kqlint."""
