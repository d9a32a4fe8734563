apiVersion: batch/v1
kind: Job
metadata:
  name: prepare
  namespace: research
  labels: {kueue.x-k8s.io/queue-name: cpu}
spec:
  parallelism: 8
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: example.com/prepare:1
        resources:
          limits: {cpu: 30, memory: 200Gi}
