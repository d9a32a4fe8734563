# What else a RayJob is charged for.
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host}}
status: {allocatable: {cpu: '16', memory: 64Gi, pods: '110'}}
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
  - coveredResources: [cpu, memory]
    flavors:
    - name: any
      resources:
      - {name: cpu, nominalQuota: 4}
      - {name: memory, nominalQuota: 4Gi}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: http, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  entrypoint: python train.py
  shutdownAfterJobFinishes: true
  submissionMode: HTTPMode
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
      replicas: 3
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
metadata: {name: sidecar, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  entrypoint: python train.py
  shutdownAfterJobFinishes: true
  submissionMode: SidecarMode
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
      replicas: 3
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
metadata: {name: own-submitter, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  entrypoint: python train.py
  shutdownAfterJobFinishes: true
  submitterPodTemplate:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {limits: {cpu: 1}}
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
---
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: group-named-submitter
  labels: {kueue.x-k8s.io/queue-name: main}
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
            resources: {requests: {cpu: 1}}
    workerGroupSpecs:
    - groupName: submitter
      replicas: 1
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
metadata: {name: fault-tolerant, labels: {kueue.x-k8s.io/queue-name: main}}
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
            resources: {requests: {cpu: 100m}}
    gcsFaultToleranceOptions: {redisAddress: redis}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: limit-only-head, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {limits: {cpu: 2}}
  gcsFaultToleranceOptions: {redisAddress: redis}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: zero-hosts, labels: {kueue.x-k8s.io/queue-name: main}}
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
    numOfHosts: 0
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: capital-group, labels: {kueue.x-k8s.io/queue-name: main}}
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
  - groupName: GPU-Group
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
