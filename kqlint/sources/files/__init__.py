"""Finding and reading the project's files."""
