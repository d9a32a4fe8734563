apiVersion: batch/v1
kind: Job
metadata:
  name: pretrain
  namespace: research
  labels: {kueue.x-k8s.io/queue-name: a100}
spec:
  parallelism: 4
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: example.com/pretrain:1
        resources:
          limits: {cpu: 88, memory: 1600Gi, nvidia.com/gpu: 8}
