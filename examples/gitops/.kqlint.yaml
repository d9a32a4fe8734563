version: 1
nodePools:
- name: a100
  labels: {accelerator: a100}
  allocatable: {cpu: 47, memory: 320Gi, nvidia.com/gpu: 4}
