"""The job operators: their defaults, their validation and the pods that they make."""
