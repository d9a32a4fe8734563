resources:
  - gotk-sync.yaml
