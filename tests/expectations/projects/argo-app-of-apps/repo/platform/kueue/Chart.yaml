apiVersion: v2
name: kueue-install
version: 1.0.0
dependencies:
  - name: kueue
    version: 0.19.2
    repository: oci://registry.k8s.io/kueue/charts
