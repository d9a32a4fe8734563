apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: workloads
  namespace: genomics
spec:
  interval: 10m
  prune: true
  path: ./apps/genomics
  sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  targetNamespace: genomics
  postBuild:
    substitute:
      ALIGN_WORKERS: w${WORKERS}
