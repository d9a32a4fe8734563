apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: queues, namespace: flux-system}
spec:
  interval: 10m
  chart:
    spec:
      chart: ./charts/queues
      sourceRef: {kind: GitRepository, name: flux-system}
  values:
    accelerator: nvidia-l4
    teams:
    - name: vision
      gpus: 8
