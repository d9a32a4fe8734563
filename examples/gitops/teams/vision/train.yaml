apiVersion: batch/v1
kind: Job
metadata:
  name: train
  labels:
    kueue.x-k8s.io/queue-name: training
spec:
  parallelism: ${WORKERS}
  completions: ${WORKERS}
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example.com/ml/train:1.4.0
        resources:
          requests: {cpu: 16, memory: 64Gi}
          limits: {nvidia.com/gpu: 4}
