# Slices on plain Jobs, with and without a level for the whole.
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
metadata: {name: only-slices, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 24
  completions: 24
  template:
    metadata:
      annotations:
        kueue.x-k8s.io/podset-slice-required-topology: kubernetes.io/hostname
        kueue.x-k8s.io/podset-slice-size: '4'
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: only-slices-over, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 25
  completions: 25
  template:
    metadata:
      annotations:
        kueue.x-k8s.io/podset-slice-required-topology: kubernetes.io/hostname
        kueue.x-k8s.io/podset-slice-size: '5'
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: preferred, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 18
  completions: 18
  template:
    metadata:
      annotations:
        kueue.x-k8s.io/podset-preferred-topology: rack
        kueue.x-k8s.io/podset-slice-required-topology: rack
        kueue.x-k8s.io/podset-slice-size: '6'
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: larger-than-job, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 2
  completions: 2
  template:
    metadata:
      annotations:
        kueue.x-k8s.io/podset-slice-required-topology: rack
        kueue.x-k8s.io/podset-slice-size: '3'
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: size-alone, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 2
  completions: 2
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-slice-size: '2'}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: unconstrained, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 8
  completions: 8
  template:
    metadata:
      annotations:
        kueue.x-k8s.io/podset-unconstrained-topology: 'true'
        kueue.x-k8s.io/podset-slice-required-topology: rack
        kueue.x-k8s.io/podset-slice-size: '4'
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: shrunk
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/job-min-parallelism: '4'}
spec:
  parallelism: 16
  completions: 16
  template:
    metadata:
      annotations:
        kueue.x-k8s.io/podset-required-topology: block
        kueue.x-k8s.io/podset-slice-required-topology: kubernetes.io/hostname
        kueue.x-k8s.io/podset-slice-size: '4'
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
