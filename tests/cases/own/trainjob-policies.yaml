# Runtimes for MPI and JAX, and with no policy.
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
apiVersion: trainer.kubeflow.org/v1alpha1
kind: ClusterTrainingRuntime
metadata: {name: mpi}
spec:
  mlPolicy: {numNodes: 1, mpi: {numProcPerNode: 1}}
  template:
    spec:
      replicatedJobs:
      - name: launcher
        replicas: 1
        template:
          metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}
          spec:
            template:
              spec:
                restartPolicy: Never
                containers:
                - name: node
                  image: registry.example/app:1
                  resources: {requests: {cpu: 1}}
      - name: node
        replicas: 1
        template:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers:
                - name: node
                  image: registry.example/app:1
                  resources: {requests: {cpu: 2}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: ClusterTrainingRuntime
metadata: {name: launcher-trains}
spec:
  mlPolicy: {numNodes: 1, mpi: {numProcPerNode: 1, runLauncherAsNode: true}}
  template:
    spec:
      replicatedJobs:
      - name: launcher
        replicas: 1
        template:
          metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}
          spec:
            template:
              spec:
                restartPolicy: Never
                containers:
                - name: node
                  image: registry.example/app:1
                  resources: {requests: {cpu: 1}}
      - name: node
        replicas: 1
        template:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers:
                - name: node
                  image: registry.example/app:1
                  resources: {requests: {cpu: 2}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: ClusterTrainingRuntime
metadata: {name: jax}
spec:
  mlPolicy: {numNodes: 2, jax: {}}
  template:
    spec:
      replicatedJobs:
      - name: node
        replicas: 1
        template:
          metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}
          spec:
            template:
              spec:
                restartPolicy: Never
                containers:
                - name: node
                  image: registry.example/app:1
                  resources: {requests: {cpu: 1}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: ClusterTrainingRuntime
metadata: {name: bare}
spec:
  template:
    spec:
      replicatedJobs:
      - name: node
        replicas: 1
        template:
          metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}
          spec:
            parallelism: 3
            completions: 3
            template:
              spec:
                restartPolicy: Never
                containers:
                - name: node
                  image: registry.example/app:1
                  resources: {requests: {cpu: 1}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: ClusterTrainingRuntime
metadata: {name: unlabelled}
spec:
  mlPolicy: {numNodes: 3, torch: {}}
  template:
    spec:
      replicatedJobs:
      - name: node
        replicas: 1
        template:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers:
                - name: node
                  image: registry.example/app:1
                  resources: {requests: {cpu: 1}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: mpi, labels: {kueue.x-k8s.io/queue-name: main}}
spec: {runtimeRef: {name: mpi}, trainer: {numNodes: 3}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: launcher-trains, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  runtimeRef: {name: launcher-trains}
  trainer: {numNodes: 3, resourcesPerNode: {requests: {cpu: 500m}}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: jax, labels: {kueue.x-k8s.io/queue-name: main}}
spec: {runtimeRef: {name: jax}, trainer: {numNodes: 3}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: bare, labels: {kueue.x-k8s.io/queue-name: main}}
spec: {runtimeRef: {name: bare}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: bare-sized, labels: {kueue.x-k8s.io/queue-name: main}}
spec: {runtimeRef: {name: bare}, trainer: {numNodes: 2}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: unlabelled, labels: {kueue.x-k8s.io/queue-name: main}}
spec: {runtimeRef: {name: unlabelled}, trainer: {numNodes: 9}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: unqueued}
spec: {runtimeRef: {name: absent}}
