{{- range .Values.teams }}
---
apiVersion: v1
kind: Namespace
metadata:
  name: {{ .name }}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata:
  name: {{ .name }}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: gpu
      resources:
      - {name: cpu, nominalQuota: 64}
      - {name: memory, nominalQuota: 256Gi}
      - name: nvidia.com/gpu
        nominalQuota: {{ .gpus }}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata:
  name: training
  namespace: {{ .name }}
spec:
  clusterQueue: {{ .name }}
{{- end }}
