apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: workloads
  namespace: robotics
spec:
  interval: 10m
  prune: true
  path: ./apps/robotics
  sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  targetNamespace: robotics
  components:
    - ../components/low-priority
