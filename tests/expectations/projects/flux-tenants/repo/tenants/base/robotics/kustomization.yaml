namespace: robotics
resources:
  - namespace.yaml
  - sync.yaml
