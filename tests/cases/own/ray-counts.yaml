# Worker groups that are suspended, unnumbered or have resources of their own.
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
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: suspended-group, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
  workerGroupSpecs:
  - groupName: workers
    replicas: 9
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
    suspend: true
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: only-min, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
  workerGroupSpecs:
  - groupName: workers
    minReplicas: 9
    maxReplicas: 20
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: above-max, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
  workerGroupSpecs:
  - groupName: workers
    replicas: 9
    minReplicas: 0
    maxReplicas: 2
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: group-resources, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
  workerGroupSpecs:
  - groupName: workers
    replicas: 2
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
    resources: {CPU: '9'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: same-names, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
  workerGroupSpecs:
  - groupName: workers
    replicas: 2
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
  - groupName: workers
    replicas: 2
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: dotted-name, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
  workerGroupSpecs:
  - groupName: gpu.large
    replicas: 2
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: underscore, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
  workerGroupSpecs:
  - groupName: gpu_large
    replicas: 2
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: interactive, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  entrypoint: python train.py
  shutdownAfterJobFinishes: true
  submissionMode: InteractiveMode
  rayClusterSpec:
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 1}}
    workerGroupSpecs:
    - groupName: workers
      replicas: 2
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template:
        spec:
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 1}}
