apiVersion: batch/v1
kind: Job
metadata:
  name: evaluate
  namespace: research
  labels: {kueue.x-k8s.io/queue-name: t4}
spec:
  parallelism: 2
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: example.com/evaluate:1
        resources:
          limits: {cpu: 16, memory: 100Gi, nvidia.com/gpu: 4}
