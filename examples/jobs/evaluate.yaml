apiVersion: batch/v1
kind: Job
metadata:
  name: evaluate
  namespace: vision
  labels:
    kueue.x-k8s.io/queue-name: trainnig
spec:
  template:
    spec:
      restartPolicy: Never
      nodeSelector:
        accelerator: t4
      tolerations:
      - {key: nvidia.com/gpu, operator: Exists}
      containers:
      - name: evaluate
        image: python:3.13
        resources:
          requests: {cpu: 4, memory: 16Gi}
          limits:
            nvidia.com/gpu: 1
