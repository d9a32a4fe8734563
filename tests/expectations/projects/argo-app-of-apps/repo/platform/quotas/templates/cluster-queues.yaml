{{- range .Values.clusterQueues }}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata:
  name: {{ .name }}
spec:
  namespaceSelector:
    matchLabels:
      example.com/tier: {{ .tier | quote }}
  resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors:
        {{- toYaml .flavors | nindent 8 }}
{{- end }}
