"""An adapter for each kind that makes pods. `registry.py` lists them."""
