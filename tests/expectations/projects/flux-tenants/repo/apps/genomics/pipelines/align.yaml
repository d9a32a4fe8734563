apiVersion: batch/v1
kind: Job
metadata:
  name: align
  labels:
    kueue.x-k8s.io/queue-name: batch
spec:
  parallelism: ${ALIGN_WORKERS#w}
  completions: ${ALIGN_WORKERS#w}
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: registry.example.com/ml/train:1.4.0
          resources:
            limits:
              nvidia.com/gpu: ${GPUS_PER_WORKER:=8}
