apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: queues
spec:
  interval: 10m
  chart:
    spec:
      chart: charts/queues
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  valuesFrom:
    - kind: ConfigMap
      name: queue-values
  values:
    localQueueName: batch
  postRenderers:
    - kustomize:
        patches:
          - target: {kind: ClusterQueue}
            patch: |
              - op: add
                path: /spec/queueingStrategy
                value: StrictFIFO
