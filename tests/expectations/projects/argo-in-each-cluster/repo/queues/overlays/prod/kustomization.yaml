resources:
  - ../../base
patches:
  - target: {kind: ClusterQueue}
    patch: |
      - op: replace
        path: /spec/resourceGroups/0/flavors/0/resources/0/nominalQuota
        value: 32
