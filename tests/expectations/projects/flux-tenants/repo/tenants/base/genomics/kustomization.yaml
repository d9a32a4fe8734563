namespace: genomics
resources:
  - namespace.yaml
  - sync.yaml
