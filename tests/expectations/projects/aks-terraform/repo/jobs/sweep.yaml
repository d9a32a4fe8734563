apiVersion: batch/v1
kind: Job
metadata:
  name: sweep
  namespace: research
  labels: {kueue.x-k8s.io/queue-name: mig}
spec:
  parallelism: 14
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: example.com/sweep:1
        resources:
          limits: {cpu: 2, memory: 16Gi, nvidia.com/gpu: 1}
