apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: detector
  namespace: vision
  labels:
    kueue.x-k8s.io/queue-name: training
spec:
  replicatedJobs:
  - name: workers
    replicas: 2
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            nodeSelector:
              accelerator: t4
            tolerations:
            - {key: nvidia.com/gpu, operator: Exists}
            containers:
            - name: worker
              image: python:3.13
              resources:
                requests: {cpu: 4, memory: 16Gi}
                limits:
                  nvidia.com/gpu: 1
