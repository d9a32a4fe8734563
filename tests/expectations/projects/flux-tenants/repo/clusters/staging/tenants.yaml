apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: tenants
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  path: ./tenants/staging
  sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  dependsOn:
    - name: queues
  postBuild:
    substituteFrom:
      - {kind: ConfigMap, name: cluster-settings}
