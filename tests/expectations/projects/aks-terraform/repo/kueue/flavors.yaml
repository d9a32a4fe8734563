apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: cpu}
spec:
  nodeLabels:
    kubernetes.azure.com/agentpool: cpu
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: a100}
spec:
  nodeLabels:
    example.com/gpu: a100
  tolerations:
  - {key: sku, value: gpu, effect: NoSchedule}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: t4}
spec:
  nodeLabels:
    example.com/gpu: t4
  tolerations:
  - {key: sku, value: gpu, effect: NoSchedule}
  - {key: kubernetes.azure.com/scalesetpriority, value: spot, effect: NoSchedule}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: mig}
spec:
  nodeLabels:
    example.com/gpu: mig
  tolerations:
  - {key: sku, value: gpu, effect: NoSchedule}
