# A bare decimal is mended only where a webhook of Kueue rewrites the object.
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
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: default, namespace: defaulted}
spec: {clusterQueue: main}
---
apiVersion: v1
kind: Namespace
metadata: {name: defaulted}
---
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: integration-off, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  pytorchReplicaSpecs:
    Worker:
      replicas: 2
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 0.5}}
---
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: integration-on, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 0.5}}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: default-queue, namespace: defaulted}
spec:
  replicatedJobs:
  - name: w
    replicas: 1
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: 0.5}}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: groups, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 1
  rolloutStrategy: {type: RollingUpdate}
  leaderWorkerTemplate:
    size: 2
    workerTemplate:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 0.5}}
---
apiVersion: ray.io/v1
kind: RayService
metadata: {name: suspended, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  rayClusterConfig:
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 0.5}}
    suspend: true
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: unqueued}
spec:
  entrypoint: python train.py
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 0.5}}
