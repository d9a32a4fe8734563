# Pods that name their own role.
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
apiVersion: v1
kind: Pod
metadata:
  name: capital
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/role-hash: Main}
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: registry.example/app:1
    resources: {requests: {cpu: 1}}
---
apiVersion: v1
kind: Pod
metadata:
  name: lower
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/role-hash: driver}
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: registry.example/app:1
    resources: {requests: {cpu: 1}}
---
apiVersion: v1
kind: Pod
metadata:
  name: group-invalid
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: b}
  annotations:
    kueue.x-k8s.io/pod-group-total-count: '1'
    kueue.x-k8s.io/role-hash: a_b
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: registry.example/app:1
    resources: {requests: {cpu: 1}}
---
apiVersion: v1
kind: Pod
metadata:
  name: same-role-0
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: c}
  annotations:
    kueue.x-k8s.io/pod-group-total-count: '2'
    kueue.x-k8s.io/role-hash: worker
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: registry.example/app:1
    resources: {requests: {cpu: 1}}
---
apiVersion: v1
kind: Pod
metadata:
  name: same-role-1
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: c}
  annotations:
    kueue.x-k8s.io/pod-group-total-count: '2'
    kueue.x-k8s.io/role-hash: worker
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: registry.example/app:1
    resources: {requests: {cpu: 1}}
---
apiVersion: v1
kind: Pod
metadata: {name: gated, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: registry.example/app:1
    resources: {requests: {cpu: 1}}
  schedulingGates: [{name: example.com/hold}]
---
apiVersion: v1
kind: Pod
metadata: {name: named-node, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: registry.example/app:1
    resources: {requests: {cpu: 1}}
  nodeName: host
