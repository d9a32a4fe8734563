# Which labels on the template of a queued StatefulSet or Deployment count.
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
kind: StatefulSet
metadata: {name: invalid-queue, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 2
  selector: {matchLabels: {app: invalid-queue}}
  template:
    metadata:
      labels: {app: invalid-queue, kueue.x-k8s.io/queue-name: Not_Valid}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: overwritten, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 2
  selector: {matchLabels: {app: overwritten}}
  template:
    metadata: {labels: {app: overwritten, kueue.x-k8s.io/queue-name: Not_Valid}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: other-queue, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 2
  selector: {matchLabels: {app: other-queue}}
  template:
    metadata: {labels: {app: other-queue, kueue.x-k8s.io/queue-name: other}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: missing-priority
  labels:
    kueue.x-k8s.io/queue-name: main
    kueue.x-k8s.io/priority-class: absent
spec:
  replicas: 2
  selector: {matchLabels: {app: missing-priority}}
  template:
    metadata: {labels: {app: missing-priority}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: missing-priority
  labels:
    kueue.x-k8s.io/queue-name: main
    kueue.x-k8s.io/priority-class: absent
spec:
  replicas: 2
  selector: {matchLabels: {app: missing-priority}}
  template:
    metadata: {labels: {app: missing-priority}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: template-priority
  labels: {kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 2
  selector: {matchLabels: {app: template-priority}}
  template:
    metadata:
      labels: {app: template-priority, kueue.x-k8s.io/priority-class: absent}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: parallel, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 3
  selector: {matchLabels: {app: parallel}}
  template:
    metadata: {labels: {app: parallel}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
  podManagementPolicy: Parallel
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: ordinals, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 2
  selector: {matchLabels: {app: ordinals}}
  template:
    metadata: {labels: {app: ordinals}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
  ordinals: {start: 5}
