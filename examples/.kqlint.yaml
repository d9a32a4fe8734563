version: 1
kueueVersion: "0.19"
kubernetesVersion: "1.35"
# A project of its own.
exclude: [gitops/]
nodePools:
- name: cpu
  maxNodes: 4
  labels: {pool: cpu}
  allocatable: {cpu: 31, memory: 120Gi}
- name: a100
  maxNodes: 4
  labels: {pool: gpu, accelerator: a100}
  taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
  allocatable: {cpu: 47, memory: 320Gi, nvidia.com/gpu: 4}
- name: t4
  maxNodes: 8
  labels: {pool: gpu, accelerator: t4}
  taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
  allocatable: {cpu: 15, memory: 56Gi, nvidia.com/gpu: 1}
