{{- range $name, $tenant := .Values.tenants }}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata:
  name: {{ $name }}-gpus
spec:
  namespaceSelector:
    matchLabels:
      example.com/tenant: {{ $name }}
  preemption:
    {{- toYaml $.Values.preemption | nindent 4 }}
  resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors:
        {{- range $flavor, $gpus := required "every tenant needs a quota" $tenant.quota }}
        - name: {{ $flavor }}
          resources:
            - name: nvidia.com/gpu
              nominalQuota: {{ $gpus }}
        {{- end }}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata:
  name: {{ $.Values.localQueueName }}
  namespace: {{ $name }}
spec:
  clusterQueue: {{ $name }}-gpus
{{- end }}
