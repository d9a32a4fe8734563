resources:
  - ../base
patches:
  - target: {kind: HelmRelease, name: kueue}
    patch: |
      - op: replace
        path: /spec/chart/spec/version
        value: 0.18.1
