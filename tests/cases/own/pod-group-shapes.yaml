# Groups of pods with several shapes, indexes and priorities.
apiVersion: v1
kind: Node
metadata:
  name: host-a
  labels: {kubernetes.io/hostname: host-a, pool: a}
status: {allocatable: {cpu: '32', memory: 64Gi, pods: '110'}}
---
apiVersion: v1
kind: Node
metadata:
  name: host-b
  labels: {kubernetes.io/hostname: host-b, pool: b}
status: {allocatable: {cpu: '32', memory: 64Gi, pods: '110'}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: a}
spec: {nodeLabels: {pool: a}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: b}
spec: {nodeLabels: {pool: b}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: main}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu]
    flavors:
    - {name: a, resources: [{name: cpu, nominalQuota: 4}]}
    - {name: b, resources: [{name: cpu, nominalQuota: 6}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: batch}
value: 10
---
apiVersion: v1
kind: Pod
metadata:
  name: driver
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: a}
  annotations: {kueue.x-k8s.io/pod-group-total-count: '3'}
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: registry.example/app:1
    resources: {requests: {cpu: 3}}
---
apiVersion: v1
kind: Pod
metadata:
  name: worker-0
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: a}
  annotations: {kueue.x-k8s.io/pod-group-total-count: '3'}
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: registry.example/app:1
    resources: {requests: {cpu: 2}}
---
apiVersion: v1
kind: Pod
metadata:
  name: worker-1
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: a}
  annotations: {kueue.x-k8s.io/pod-group-total-count: '3'}
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: registry.example/app:1
    resources: {requests: {cpu: 2}}
---
apiVersion: v1
kind: Pod
metadata:
  name: low
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: b}
  annotations: {kueue.x-k8s.io/pod-group-total-count: '2'}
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
  name: high
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: b}
  annotations: {kueue.x-k8s.io/pod-group-total-count: '2'}
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: registry.example/app:1
    resources: {requests: {cpu: 1}}
  priorityClassName: batch
---
apiVersion: v1
kind: Pod
metadata:
  name: index-0
  labels:
    kueue.x-k8s.io/queue-name: main
    kueue.x-k8s.io/pod-group-name: c
    kueue.x-k8s.io/pod-group-pod-index: '0'
  annotations: {kueue.x-k8s.io/pod-group-total-count: '2'}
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
  name: index-5
  labels:
    kueue.x-k8s.io/queue-name: main
    kueue.x-k8s.io/pod-group-name: c
    kueue.x-k8s.io/pod-group-pod-index: '5'
  annotations: {kueue.x-k8s.io/pod-group-total-count: '2'}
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
  name: serving
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: d}
  annotations:
    kueue.x-k8s.io/pod-group-total-count: '1'
    kueue.x-k8s.io/pod-group-serving: 'true'
    kueue.x-k8s.io/retriable-in-group: 'false'
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: registry.example/app:1
    resources: {requests: {cpu: 1}}
