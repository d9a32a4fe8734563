# How the groups of a LeaderWorkerSet are counted.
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
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: one-group, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 1
  rolloutStrategy: {type: RollingUpdate}
  leaderWorkerTemplate:
    size: 4
    workerTemplate:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: too-large, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 1
  rolloutStrategy: {type: RollingUpdate}
  leaderWorkerTemplate:
    size: 9
    workerTemplate:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: with-leader, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 1
  rolloutStrategy: {type: RollingUpdate}
  leaderWorkerTemplate:
    size: 3
    leaderTemplate:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 4}}
    workerTemplate:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: leader-alone, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 1
  rolloutStrategy: {type: RollingUpdate}
  leaderWorkerTemplate:
    size: 1
    leaderTemplate:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 4}}
    workerTemplate:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 9}}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: no-groups, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 0
  rolloutStrategy: {type: RollingUpdate}
  leaderWorkerTemplate:
    size: 9
    workerTemplate:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: bad-queue, labels: {kueue.x-k8s.io/queue-name: Main}}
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
          resources: {requests: {cpu: 1}}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: unknown-queue, labels: {kueue.x-k8s.io/queue-name: other}}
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
          resources: {requests: {cpu: 1}}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: template-queue, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 1
  rolloutStrategy: {type: RollingUpdate}
  leaderWorkerTemplate:
    size: 2
    workerTemplate:
      metadata: {labels: {kueue.x-k8s.io/queue-name: Not_Valid}}
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
