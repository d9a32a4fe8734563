resources:
  - flavors.yaml
  - cluster-queue.yaml
  - local-queue.yaml
