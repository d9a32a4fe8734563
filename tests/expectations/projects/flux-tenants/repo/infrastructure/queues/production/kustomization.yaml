namespace: kueue-system
resources:
  - ../base
configMapGenerator:
  - name: queue-values
    files:
      - values.yaml
