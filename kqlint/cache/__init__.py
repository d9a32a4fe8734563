"""The cache on disk, which keeps work from one run for the next. It knows nothing of Kubernetes."""
