# The cpu and the GPUs are in separate resource groups. The one rack has two nodes of 4 GPUs.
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
kind: ResourceFlavor
metadata: {name: racked-cpu}
spec: {nodeLabels: {pool: gpu}, topologyName: hall}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ResourceFlavor
metadata: {name: plain-cpu}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: half}
spec:
  namespaceSelector: {}
  resourceGroups:
  - {coveredResources: [cpu], flavors: [{name: plain-cpu, resources: [{name: cpu, nominalQuota: 64}]}]}
  - coveredResources: [nvidia.com/gpu]
    flavors: [{name: racked, resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}]
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: half}
spec: {clusterQueue: half}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: both}
spec:
  namespaceSelector: {}
  resourceGroups:
  - {coveredResources: [cpu], flavors: [{name: racked-cpu, resources: [{name: cpu, nominalQuota: 64}]}]}
  - coveredResources: [nvidia.com/gpu]
    flavors: [{name: racked, resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}]
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: both}
spec: {clusterQueue: both}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: counts-pods}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, nvidia.com/gpu, pods]
    flavors:
    - name: racked
      resources:
      - {name: cpu, nominalQuota: 64}
      - {name: nvidia.com/gpu, nominalQuota: 8}
      - {name: pods, nominalQuota: 10}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: counts-pods}
spec: {clusterQueue: counts-pods}
---
# Its cpu would come from a flavor with no Topology.
apiVersion: batch/v1
kind: Job
metadata: {name: half-annotated, labels: {kueue.x-k8s.io/queue-name: half}}
spec:
  parallelism: 2
  completions: 2
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 4}}
---
# With no annotation it may not use the GPU flavor.
apiVersion: batch/v1
kind: Job
metadata: {name: half-bare, labels: {kueue.x-k8s.io/queue-name: half}}
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 4}}
---
# It asks only for GPUs, so the plain flavor is not involved.
apiVersion: batch/v1
kind: Job
metadata: {name: half-gpu-only, labels: {kueue.x-k8s.io/queue-name: half}}
spec:
  parallelism: 2
  completions: 2
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/app:1', resources: {limits: {nvidia.com/gpu: 4}}}]
---
# It asks only for cpu and has no annotation.
apiVersion: batch/v1
kind: Job
metadata: {name: half-cpu-only, labels: {kueue.x-k8s.io/queue-name: half}}
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]
---
# One pod set may not use two topology flavors, even of the same Topology.
apiVersion: batch/v1
kind: Job
metadata: {name: two-topology-flavors, labels: {kueue.x-k8s.io/queue-name: both}}
spec:
  parallelism: 2
  completions: 2
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 4}}
---
# It asks only for cpu, so one flavor is enough.
apiVersion: batch/v1
kind: Job
metadata: {name: both-cpu-only, labels: {kueue.x-k8s.io/queue-name: both}}
spec:
  parallelism: 2
  completions: 2
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]
---
# One flavor covers both resources.
apiVersion: batch/v1
kind: Job
metadata: {name: one-group, labels: {kueue.x-k8s.io/queue-name: counts-pods}}
spec:
  parallelism: 2
  completions: 2
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 4}}
---
# A pod with no requests is never admitted to a topology flavor, even where the queue covers "pods".
apiVersion: batch/v1
kind: Job
metadata: {name: no-requests, labels: {kueue.x-k8s.io/queue-name: counts-pods}}
spec:
  parallelism: 2
  completions: 2
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
    spec: {restartPolicy: Never, containers: [{name: main, image: 'registry.example/app:1'}]}
