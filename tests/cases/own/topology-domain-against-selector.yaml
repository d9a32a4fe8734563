# With no hostname level, the chosen rack can contradict the selector of the pods.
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
spec: {levels: [{nodeLabel: block}, {nodeLabel: rack}]}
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
metadata: {name: other-rack, labels: {kueue.x-k8s.io/queue-name: main}}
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
      nodeSelector: {rack: r3}
---
apiVersion: batch/v1
kind: Job
metadata: {name: same-rack, labels: {kueue.x-k8s.io/queue-name: main}}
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
      nodeSelector: {rack: r2}
---
apiVersion: batch/v1
kind: Job
metadata: {name: other-block, labels: {kueue.x-k8s.io/queue-name: main}}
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
      nodeSelector: {block: b2}
---
apiVersion: v1
kind: Pod
metadata:
  name: bare
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/podset-required-topology: rack}
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: registry.example/app:1
    resources: {requests: {cpu: 1}}
  nodeSelector: {rack: r3}
---
apiVersion: batch/v1
kind: Job
metadata: {name: by-affinity, labels: {kueue.x-k8s.io/queue-name: main}}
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
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: [r3]}]}]
