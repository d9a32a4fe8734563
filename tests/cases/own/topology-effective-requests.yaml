# Topology placement counts init containers, overhead and defaults.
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
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: heavy}
handler: heavy
overhead: {podFixed: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: overhead-fits, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 6
  completions: 6
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: rack}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      runtimeClassName: heavy
---
apiVersion: batch/v1
kind: Job
metadata: {name: overhead-over, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 7
  completions: 7
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: rack}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      runtimeClassName: heavy
---
apiVersion: batch/v1
kind: Job
metadata: {name: limit-only, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 7
  completions: 7
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: rack}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {limits: {cpu: 2}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: init, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 4
  completions: 4
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: block}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      initContainers:
      - name: i
        image: registry.example/app:1
        resources: {requests: {cpu: 4}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: pod-level, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 5
  completions: 5
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: block}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resources: {requests: {cpu: 3}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: zero, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 3
  completions: 3
  template:
    metadata:
      annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 0}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: no-pods, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 0
  completions: 0
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: rack}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
