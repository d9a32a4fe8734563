"""The create-pods gate: what the API server does to a pod before it stores it."""
