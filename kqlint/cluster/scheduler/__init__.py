"""The schedule gate: which nodes take the pods, and how many of the pods run."""
