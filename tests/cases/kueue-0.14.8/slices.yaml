# Nodes have 4 GPUs. Racks r1 and r2 (block b1) have two nodes each, rack r3 (block b2) has one.
apiVersion: v1
kind: Node
metadata: {name: n1, labels: {kubernetes.io/hostname: n1, pool: gpu, example.com/block: b1, example.com/rack: r1}}
status: {allocatable: {cpu: '32', memory: 128Gi, pods: '110', nvidia.com/gpu: '4'}}
---
apiVersion: v1
kind: Node
metadata: {name: n2, labels: {kubernetes.io/hostname: n2, pool: gpu, example.com/block: b1, example.com/rack: r1}}
status: {allocatable: {cpu: '32', memory: 128Gi, pods: '110', nvidia.com/gpu: '4'}}
---
apiVersion: v1
kind: Node
metadata: {name: n3, labels: {kubernetes.io/hostname: n3, pool: gpu, example.com/block: b1, example.com/rack: r2}}
status: {allocatable: {cpu: '32', memory: 128Gi, pods: '110', nvidia.com/gpu: '4'}}
---
apiVersion: v1
kind: Node
metadata: {name: n4, labels: {kubernetes.io/hostname: n4, pool: gpu, example.com/block: b1, example.com/rack: r2}}
status: {allocatable: {cpu: '32', memory: 128Gi, pods: '110', nvidia.com/gpu: '4'}}
---
apiVersion: v1
kind: Node
metadata: {name: n5, labels: {kubernetes.io/hostname: n5, pool: gpu, example.com/block: b2, example.com/rack: r3}}
status: {allocatable: {cpu: '32', memory: 128Gi, pods: '110', nvidia.com/gpu: '4'}}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: Topology
metadata: {name: hall}
spec:
  levels: [{nodeLabel: example.com/block}, {nodeLabel: example.com/rack}, {nodeLabel: kubernetes.io/hostname}]
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ResourceFlavor
metadata: {name: racked}
spec: {nodeLabels: {pool: gpu}, topologyName: hall}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: main}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: racked
      resources:
      - {name: cpu, nominalQuota: 200}
      - {name: memory, nominalQuota: 800Gi}
      - {name: nvidia.com/gpu, nominalQuota: 32}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
# Two slices of 2 pods, each filling a rack of block b1.
apiVersion: batch/v1
kind: Job
metadata: {name: two-racks, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 4
  completions: 4
  template:
    metadata:
      annotations:
        kueue.x-k8s.io/podset-required-topology: example.com/block
        kueue.x-k8s.io/podset-slice-required-topology: example.com/rack
        kueue.x-k8s.io/podset-slice-size: '2'
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 4}}
---
# A slice of 3 pods needs 12 GPUs in one rack.
apiVersion: batch/v1
kind: Job
metadata: {name: slice-too-big, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 3
  completions: 3
  template:
    metadata:
      annotations:
        kueue.x-k8s.io/podset-required-topology: example.com/block
        kueue.x-k8s.io/podset-slice-required-topology: example.com/rack
        kueue.x-k8s.io/podset-slice-size: '3'
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 4}}
---
# Slices alone: five slices, each on a node of its own.
apiVersion: batch/v1
kind: Job
metadata: {name: slices-only, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 10
  completions: 10
  template:
    metadata:
      annotations:
        kueue.x-k8s.io/podset-slice-required-topology: kubernetes.io/hostname
        kueue.x-k8s.io/podset-slice-size: '2'
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 2}}
---
# 18 GPUs of the 20, but each node holds only one slice of 3.
apiVersion: batch/v1
kind: Job
metadata: {name: slices-fragment, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 18
  completions: 18
  template:
    metadata:
      annotations:
        kueue.x-k8s.io/podset-slice-required-topology: kubernetes.io/hostname
        kueue.x-k8s.io/podset-slice-size: '3'
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 1}}
---
# Three slices that each fill a node do not fit one rack.
apiVersion: batch/v1
kind: Job
metadata: {name: outer-level-over, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 6
  completions: 6
  template:
    metadata:
      annotations:
        kueue.x-k8s.io/podset-required-topology: example.com/rack
        kueue.x-k8s.io/podset-slice-required-topology: kubernetes.io/hostname
        kueue.x-k8s.io/podset-slice-size: '2'
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 2}}
---
# The rack is only preferred.
apiVersion: batch/v1
kind: Job
metadata: {name: outer-level-preferred, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 6
  completions: 6
  template:
    metadata:
      annotations:
        kueue.x-k8s.io/podset-preferred-topology: example.com/rack
        kueue.x-k8s.io/podset-slice-required-topology: kubernetes.io/hostname
        kueue.x-k8s.io/podset-slice-size: '2'
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 2}}
---
# The slice level is above the level of the pod set.
apiVersion: batch/v1
kind: Job
metadata: {name: slice-above, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 2
  completions: 2
  template:
    metadata:
      annotations:
        kueue.x-k8s.io/podset-required-topology: example.com/rack
        kueue.x-k8s.io/podset-slice-required-topology: example.com/block
        kueue.x-k8s.io/podset-slice-size: '2'
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 1}}
---
# The slice level is not in the Topology.
apiVersion: batch/v1
kind: Job
metadata: {name: slice-unknown, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 2
  completions: 2
  template:
    metadata:
      annotations:
        kueue.x-k8s.io/podset-required-topology: example.com/block
        kueue.x-k8s.io/podset-slice-required-topology: example.com/row
        kueue.x-k8s.io/podset-slice-size: '2'
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 1}}
---
# 5 pods do not divide into slices of 2: all are charged, but the odd one is never placed.
apiVersion: batch/v1
kind: Job
metadata: {name: uneven, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 5
  completions: 5
  template:
    metadata:
      annotations:
        kueue.x-k8s.io/podset-required-topology: example.com/block
        kueue.x-k8s.io/podset-slice-required-topology: kubernetes.io/hostname
        kueue.x-k8s.io/podset-slice-size: '2'
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 1}}
---
# Two layers: 4 pods to a rack, and 2 to a node.
apiVersion: batch/v1
kind: Job
metadata: {name: layers, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 8
  completions: 8
  template:
    metadata:
      annotations:
        kueue.x-k8s.io/podset-required-topology: example.com/block
        kueue.x-k8s.io/podset-slice-required-topology-constraints: '[{"topology": "example.com/rack", "size": 4}, {"topology": "kubernetes.io/hostname", "size": 2}]'
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 2}}
---
# The inner layer needs 8 GPUs on one node.
apiVersion: batch/v1
kind: Job
metadata: {name: layers-over, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 8
  completions: 8
  template:
    metadata:
      annotations:
        kueue.x-k8s.io/podset-required-topology: example.com/block
        kueue.x-k8s.io/podset-slice-required-topology-constraints: '[{"topology": "example.com/rack", "size": 4}, {"topology": "kubernetes.io/hostname", "size": 4}]'
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 2}}
