resources:
  - kueue.yaml
  - cert-manager.yaml
