apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: kueue, namespace: kueue-system}
spec: {type: oci, url: "oci://registry.k8s.io/kueue/charts", interval: 1h}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: kueue, namespace: kueue-system}
spec:
  interval: 1h
  chart:
    spec:
      chart: kueue
      version: 0.19.x
      sourceRef: {kind: HelmRepository, name: kueue}
