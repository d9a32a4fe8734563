version: 1
kueueVersion: "0.19"
kubernetesVersion: "1.35"
namespace: research
exclude: [old/]
snapshot: cluster.snapshot.yaml
complete: [PriorityClass]
external: {LocalQueue: [team-*, research/burst]}
gpuRuntimeClass: nvidia
extendedResourceToleration: true
nodePools:
- name: h100
  maxNodes: 4
  labels: {accelerator: h100}
  allocatable: {cpu: 47, memory: 320Gi, nvidia.com/gpu: 2}
  taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
rules: {gpu-runtime-class-missing: "off"}
baseline: baseline.json
