"""What Flux and Argo CD have in common: sources, paths in the repository, and releases."""
