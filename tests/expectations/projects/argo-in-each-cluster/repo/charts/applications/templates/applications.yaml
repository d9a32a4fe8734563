{{- range .Values.applications }}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: {{ .name }}
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
    namespace: {{ .namespace }}
  source:
    repohttps://git.example.com/platform/gitops.git: https://git.example.com/platform/gitops.git
    path: {{ .folder }}/{{ $.Values.environment }}
  syncPolicy:
    syncOptions: [CreateNamespace=true]
{{- end }}
