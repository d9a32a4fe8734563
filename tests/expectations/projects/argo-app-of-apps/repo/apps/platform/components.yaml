apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: platform
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - matrix:
        generators:
          - git:
              repoURL: https://git.example.com/platform/gitops.git
              revision: HEAD
              pathParamPrefix: config
              files:
                - path: clusters/*/config.yaml
          - git:
              repoURL: https://git.example.com/platform/gitops.git
              revision: HEAD
              directories:
                - path: platform/*
  template:
    metadata:
      name: '{{ .cluster.name }}-{{ .path.basename | normalize }}'
    spec:
      project: platform
      destination:
        name: '{{ .cluster.name }}'
        namespace: kueue-system
      source:
        repoURL: https://git.example.com/platform/gitops.git
        targetRevision: HEAD
        path: '{{ .path.path }}'
        helm:
          valueFiles:
            - 'values-{{ .cluster.tier | lower }}.yaml'
