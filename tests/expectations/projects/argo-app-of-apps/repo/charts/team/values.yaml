clusterQueue: ""
job:
  workers: 1
  restartPolicy: Never
  image: registry.example.com/ml/train:1.4.0
  resources:
    limits:
      nvidia.com/gpu: 1
