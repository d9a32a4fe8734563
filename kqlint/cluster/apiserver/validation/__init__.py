"""The API server's own validation of pods, their controllers and the other built-in kinds that the gates read."""
