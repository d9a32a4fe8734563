nodePools:
- name: h100
  labels: {accelerator: h100}
  allocatable: {cpu: 190, memory: 1900Gi, nvidia.com/gpu: 8}
- name: l40s
  labels: {accelerator: l40s}
  allocatable: {cpu: 46, memory: 360Gi, nvidia.com/gpu: 4}
