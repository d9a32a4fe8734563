"""The clusters that Flux and Argo CD assemble from the repository."""
