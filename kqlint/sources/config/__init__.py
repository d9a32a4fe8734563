"""The project's `.kqlint.yaml`."""
