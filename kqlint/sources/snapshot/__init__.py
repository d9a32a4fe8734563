"""A cluster's facts as a file to commit: taking one, and reading it back."""
