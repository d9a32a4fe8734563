apiVersion: batch/v1
kind: Job
metadata:
  name: ablation
  namespace: research
  labels:
    kueue.x-k8s.io/queue-name: training
spec:
  parallelism: 2
  template:
    spec:
      restartPolicy: Never
      nodeSelector:
        accelerator: a100
      tolerations:
      - {key: nvidia.com/gpu, operator: Exists}
      containers:
      - name: ablation
        image: python:3.13
        resources:
          requests: {cpu: 4, memory: 32Gi}
          limits:
            nvidia.com/gpu: 2
