# The project's config less its nodes, to show what is then not judged.
version: 1
exclude: [gitops/]
