# A template that names a pod group.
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
apiVersion: apps/v1
kind: Deployment
metadata: {name: whole}
spec:
  replicas: 3
  selector: {matchLabels: {app: whole}}
  template:
    metadata:
      labels:
        app: whole
        kueue.x-k8s.io/queue-name: main
        kueue.x-k8s.io/pod-group-name: a
      annotations: {kueue.x-k8s.io/pod-group-total-count: '3'}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: short}
spec:
  replicas: 2
  selector: {matchLabels: {app: short}}
  template:
    metadata:
      labels:
        app: short
        kueue.x-k8s.io/queue-name: main
        kueue.x-k8s.io/pod-group-name: b
      annotations: {kueue.x-k8s.io/pod-group-total-count: '3'}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: over}
spec:
  replicas: 9
  selector: {matchLabels: {app: over}}
  template:
    metadata:
      labels:
        app: over
        kueue.x-k8s.io/queue-name: main
        kueue.x-k8s.io/pod-group-name: c
      annotations: {kueue.x-k8s.io/pod-group-total-count: '9'}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: in-job, labels: {team: ml}}
spec:
  parallelism: 3
  completions: 3
  template:
    metadata:
      labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: d}
      annotations: {kueue.x-k8s.io/pod-group-total-count: '3'}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: queued-job, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 3
  completions: 3
  template:
    metadata: {labels: {kueue.x-k8s.io/pod-group-name: e}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: own-group, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 2
  selector: {matchLabels: {app: own-group}}
  template:
    metadata: {labels: {app: own-group, kueue.x-k8s.io/pod-group-name: f}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
