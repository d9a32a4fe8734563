apiVersion: batch/v1
kind: Job
metadata:
  name: finetune
  namespace: research
  labels:
    kueue.x-k8s.io/queue-name: training
spec:
  parallelism: 3
  template:
    spec:
      restartPolicy: Never
      nodeSelector:
        accelerator: a100
      tolerations:
      - {key: nvidia.com/gpu, operator: Exists}
      containers:
      - name: finetune
        image: python:3.13
        resources:
          requests: {cpu: 8, memory: 64Gi}
          limits:
            nvidia.com/gpu: 4
