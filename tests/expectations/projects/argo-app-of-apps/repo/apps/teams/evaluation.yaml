apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: evaluation
  namespace: argocd
spec:
  project: teams
  destination: {name: east, namespace: search}
  source:
    repoURL: git@git.example.com:platform/gitops
    path: jobs/evaluation
    kustomize:
      namePrefix: nightly-
      images: ["registry.example.com/ml/train:1.5.0"]
      commonLabels:
        kueue.x-k8s.io/queue-name: batch
      labelWithoutSelector: true
