# Preferred levels, sidecars and other gates under a topology.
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
apiVersion: batch/v1
kind: Job
metadata: {name: spills, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 20
  completions: 20
  template:
    metadata:
      annotations: {kueue.x-k8s.io/podset-preferred-topology: kubernetes.io/hostname}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: too-many, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 27
  completions: 27
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-preferred-topology: block}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: own-gate, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 2
  completions: 2
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: rack}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      schedulingGates: [{name: example.com/hold}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: spread, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 3
  completions: 3
  template:
    metadata:
      labels: {app: x}
      annotations: {kueue.x-k8s.io/podset-required-topology: block}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: rack
        whenUnsatisfiable: DoNotSchedule
        labelSelector: {matchLabels: {app: x}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: not-in, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 13
  completions: 13
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: block}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions: [{key: rack, operator: NotIn, values: [r2]}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: by-name, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 5
  completions: 5
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: rack}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchFields: [{key: metadata.name, operator: In, values: [host-0]}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: bad-level, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: a b}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
