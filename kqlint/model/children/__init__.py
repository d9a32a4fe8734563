"""Kinds whose controller makes ordinary objects, such as a Deployment or a Job. `registry.py` lists them."""
