apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
labels:
  - pairs:
      kueue.x-k8s.io/priority-class: best-effort
