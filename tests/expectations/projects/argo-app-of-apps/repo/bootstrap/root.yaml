apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: root
  namespace: argocd
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: argocd}
  source:
    repoURL: https://git.example.com/platform/gitops.git
    targetRevision: HEAD
    path: apps
    directory:
      recurse: true
      exclude: "{drafts/*,*.disabled.yaml}"
