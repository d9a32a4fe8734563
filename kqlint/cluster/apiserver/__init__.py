"""The apply gate: what the API server does with an object."""
