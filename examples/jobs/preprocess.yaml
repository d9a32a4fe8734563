apiVersion: batch/v1
kind: Job
metadata:
  name: preprocess
  namespace: research
  labels:
    kueue.x-k8s.io/queue-name: training
spec:
  parallelism: 4
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: preprocess
        image: python:3.13
        resources:
          requests: {cpu: 4, memory: 16Gi}
