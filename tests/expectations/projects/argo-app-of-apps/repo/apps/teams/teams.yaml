apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: teams
  namespace: argocd
spec:
  generators:
    - merge:
        mergeKeys: [team]
        generators:
          - list:
              elements:
                - {team: ranking, cluster: east, clusterQueue: experiments, tier: silver, workers: "2"}
                - {team: search, cluster: east, clusterQueue: experiments, tier: silver, workers: "1"}
                - {team: sandbox, cluster: west, clusterQueue: experiments, tier: silver, workers: "1"}
          - list:
              elements:
                - team: ranking
                  clusterQueue: training
                  tier: gold
                  workers: "8"
  template:
    metadata:
      name: 'team-{{team}}'
    spec:
      project: teams
      destination:
        name: '{{cluster}}'
        namespace: '{{team}}'
      syncPolicy:
        syncOptions: [CreateNamespace=true]
        managedNamespaceMetadata:
          labels:
            example.com/tier: '{{tier}}'
      sources:
        - repoURL: https://git.example.com/platform/gitops.git
          targetRevision: HEAD
          path: charts/team
          helm:
            valueFiles:
              - $config/teams/{{team}}.yaml
            values: |
              clusterQueue: {{clusterQueue}}
            parameters:
              - name: job.workers
                value: '{{workers}}'
        - repoURL: https://git.example.com/platform/gitops.git
          targetRevision: HEAD
          ref: config
