# A leader and its workers share a domain.
apiVersion: v1
kind: Node
metadata:
  name: host-0
  labels:
    kubernetes.io/hostname: host-0
    pool: tas
    block: b1
    rack: r1
status: {allocatable: {cpu: '4', memory: 64Gi, pods: '110'}}
---
apiVersion: v1
kind: Node
metadata:
  name: host-1
  labels:
    kubernetes.io/hostname: host-1
    pool: tas
    block: b1
    rack: r1
status: {allocatable: {cpu: '4', memory: 64Gi, pods: '110'}}
---
apiVersion: v1
kind: Node
metadata:
  name: host-2
  labels:
    kubernetes.io/hostname: host-2
    pool: tas
    block: b1
    rack: r2
status: {allocatable: {cpu: '6', memory: 64Gi, pods: '110'}}
---
apiVersion: v1
kind: Node
metadata:
  name: host-3
  labels:
    kubernetes.io/hostname: host-3
    pool: tas
    block: b2
    rack: r3
status: {allocatable: {cpu: '12', memory: 64Gi, pods: '110'}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Topology
metadata: {name: dc}
spec:
  levels:
  - {nodeLabel: block}
  - {nodeLabel: rack}
  - {nodeLabel: kubernetes.io/hostname}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: tas}
spec: {nodeLabels: {pool: tas}, topologyName: dc}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: main}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory]
    flavors:
    - name: tas
      resources:
      - {name: cpu, nominalQuota: 100}
      - {name: memory, nominalQuota: 400Gi}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: fits, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 1
  rolloutStrategy: {type: RollingUpdate}
  leaderWorkerTemplate:
    size: 12
    leaderTemplate:
      metadata:
        annotations:
          kueue.x-k8s.io/podset-required-topology: rack
          kueue.x-k8s.io/podset-group-name: all
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
    workerTemplate:
      metadata:
        annotations:
          kueue.x-k8s.io/podset-required-topology: rack
          kueue.x-k8s.io/podset-group-name: all
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: over, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 1
  rolloutStrategy: {type: RollingUpdate}
  leaderWorkerTemplate:
    size: 13
    leaderTemplate:
      metadata:
        annotations:
          kueue.x-k8s.io/podset-required-topology: rack
          kueue.x-k8s.io/podset-group-name: all
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
    workerTemplate:
      metadata:
        annotations:
          kueue.x-k8s.io/podset-required-topology: rack
          kueue.x-k8s.io/podset-group-name: all
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: no-leader, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 1
  rolloutStrategy: {type: RollingUpdate}
  leaderWorkerTemplate:
    size: 13
    workerTemplate:
      metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: block}}
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: half-grouped, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 1
  rolloutStrategy: {type: RollingUpdate}
  leaderWorkerTemplate:
    size: 3
    leaderTemplate:
      metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: rack}}
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
    workerTemplate:
      metadata:
        annotations:
          kueue.x-k8s.io/podset-required-topology: rack
          kueue.x-k8s.io/podset-group-name: all
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
---
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: large-launcher, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        metadata:
          annotations:
            kueue.x-k8s.io/podset-required-topology: block
            kueue.x-k8s.io/podset-group-name: all
        spec:
          restartPolicy: Never
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 5}}
    Worker:
      replicas: 4
      template:
        metadata:
          annotations:
            kueue.x-k8s.io/podset-required-topology: block
            kueue.x-k8s.io/podset-group-name: all
        spec:
          restartPolicy: Never
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 2}}
---
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: bare-launcher, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        metadata:
          annotations:
            kueue.x-k8s.io/podset-required-topology: rack
            kueue.x-k8s.io/podset-group-name: all
        spec:
          restartPolicy: Never
          containers: [{name: main, image: 'registry.example/app:1'}]
    Worker:
      replicas: 4
      template:
        metadata:
          annotations:
            kueue.x-k8s.io/podset-required-topology: rack
            kueue.x-k8s.io/podset-group-name: all
        spec:
          restartPolicy: Never
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 1}}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: hosts, labels: {kueue.x-k8s.io/queue-name: main}}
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
      metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: rack}}
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
    numOfHosts: 7
