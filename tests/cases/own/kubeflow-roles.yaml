# Roles that Kueue counts, and roles that it does not know.
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
integrations:
  frameworks:
  - batch/job
  - kubeflow.org/tfjob
  - kubeflow.org/paddlejob
  - kubeflow.org/jaxjob
  - kubeflow.org/xgboostjob
  - kubeflow.org/pytorchjob
---
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host}}
status:
  allocatable: {cpu: '16', memory: 64Gi, pods: '110', nvidia.com/gpu: '8'}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: any}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: main}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: any
      resources:
      - {name: cpu, nominalQuota: 8}
      - {name: memory, nominalQuota: 32Gi}
      - {name: nvidia.com/gpu, nominalQuota: 4}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: kubeflow.org/v1
kind: PaddleJob
metadata: {name: paddle, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  paddleReplicaSpecs:
    Master:
      replicas: 1
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 1}}
    Worker:
      replicas: 3
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 1}}
---
apiVersion: kubeflow.org/v1
kind: JAXJob
metadata: {name: jax, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  jaxReplicaSpecs:
    Worker:
      replicas: 9
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 1}}
---
apiVersion: kubeflow.org/v1
kind: JAXJob
metadata: {name: jax-master, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  jaxReplicaSpecs:
    Master:
      replicas: 9
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 1}}
    Worker:
      replicas: 2
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 1}}
---
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: lower-case, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  pytorchReplicaSpecs:
    master:
      replicas: 1
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 1}}
    worker:
      replicas: 9
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 1}}
---
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: no-replicas, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  pytorchReplicaSpecs:
    Master:
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 1}}
    Worker:
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 1}}
---
apiVersion: kubeflow.org/v1
kind: TFJob
metadata: {name: zero-workers, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  tfReplicaSpecs:
    Chief:
      replicas: 1
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 1}}
    Worker:
      replicas: 0
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 9}}
---
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: managed-elsewhere
  labels: {kueue.x-k8s.io/queue-name: main}
spec:
  runPolicy: {managedBy: example.com/other}
  pytorchReplicaSpecs:
    Worker:
      replicas: 2
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 1}}
---
apiVersion: kubeflow.org/v1
kind: XGBoostJob
metadata: {name: decimal, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  xgbReplicaSpecs:
    Worker:
      replicas: 2
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 0.5}}
