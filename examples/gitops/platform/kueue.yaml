apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata: {name: kueue, namespace: flux-system}
spec:
  interval: 1h
  url: oci://registry.k8s.io/kueue/charts/kueue
  ref:
    tag: 0.19.2
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: kueue, namespace: flux-system}
spec:
  interval: 1h
  targetNamespace: kueue-system
  install: {createNamespace: true}
  chartRef: {kind: OCIRepository, name: kueue}
