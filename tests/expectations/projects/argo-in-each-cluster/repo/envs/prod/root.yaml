apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: root, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: argocd}
  source:
    repoURL: https://git.example.com/platform/gitops.git
    path: charts/applications
    helm:
      valuesObject:
        environment: prod
