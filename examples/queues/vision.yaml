apiVersion: v1
kind: Namespace
metadata:
  name: vision
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata:
  name: vision
spec:
  cohortName: labs
  namespaceSelector:
    matchLabels:
      kubernetes.io/metadata.name: vision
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
        lendingLimit: 4
    - name: t4
      resources:
      - {name: cpu, nominalQuota: 90}
      - {name: memory, nominalQuota: 336Gi}
      - name: nvidia.com/gpu
        nominalQuota: 6
  preemption:
    reclaimWithinCohort: Any
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata:
  name: training
  namespace: vision
spec:
  clusterQueue: vision
