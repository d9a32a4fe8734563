resources:
  - simulate.yaml
