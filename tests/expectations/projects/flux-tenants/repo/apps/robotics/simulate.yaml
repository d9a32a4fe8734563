apiVersion: batch/v1
kind: Job
metadata:
  name: simulate
  labels:
    kueue.x-k8s.io/queue-name: batch
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: registry.example.com/ml/train:1.4.0
          resources:
            limits:
              nvidia.com/gpu: 4
