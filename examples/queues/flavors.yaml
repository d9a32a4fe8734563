apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata:
  name: cpu
spec:
  nodeLabels:
    pool: cpu
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata:
  name: a100
spec:
  nodeLabels:
    accelerator: a100
  nodeTaints:
  - {key: nvidia.com/gpu, effect: NoSchedule}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata:
  name: t4
spec:
  nodeLabels:
    accelerator: t4
  nodeTaints:
  - {key: nvidia.com/gpu, effect: NoSchedule}
