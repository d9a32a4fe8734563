apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: controllers
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  path: ./infrastructure/controllers/staging
  sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: queues
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  path: ./infrastructure/queues/staging
  sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  dependsOn:
    - name: controllers
