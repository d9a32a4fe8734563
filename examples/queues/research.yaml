apiVersion: v1
kind: Namespace
metadata:
  name: research
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata:
  name: research
spec:
  cohortName: labs
  namespaceSelector:
    matchLabels:
      kubernetes.io/metadata.name: research
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 60}
      - {name: memory, nominalQuota: 240Gi}
      - name: nvidia.com/gpu
        nominalQuota: 0
    - name: a100
      resources:
      - {name: cpu, nominalQuota: 94}
      - {name: memory, nominalQuota: 640Gi}
      - name: nvidia.com/gpu
        nominalQuota: 8
    - name: t4
      resources:
      - {name: cpu, nominalQuota: 30}
      - {name: memory, nominalQuota: 112Gi}
      - name: nvidia.com/gpu
        nominalQuota: 2
  preemption:
    reclaimWithinCohort: Any
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata:
  name: training
  namespace: research
spec:
  clusterQueue: research
