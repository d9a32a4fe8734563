# LimitRanges over init containers, sidecars and whole pods.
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
kind: LimitRange
metadata: {name: bounds}
spec:
  limits:
  - type: Container
    min: {cpu: 200m}
    defaultRequest: {cpu: 500m}
    default: {cpu: 2}
  - {type: Pod, min: {cpu: 1}, max: {cpu: 4}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: below-pod-min, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/app:1'}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: init-lifts-it, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/app:1'}]
      initContainers:
      - name: i
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: small-init, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      initContainers:
      - name: i
        image: registry.example/app:1
        resources: {requests: {cpu: 100m}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: two-sidecars, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      initContainers:
      - {name: a, image: 'registry.example/app:1', restartPolicy: Always}
      - {name: b, image: 'registry.example/app:1', restartPolicy: Always}
---
apiVersion: batch/v1
kind: Job
metadata: {name: pod-level, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resources: {requests: {cpu: 3}, limits: {cpu: 5}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: defaulted, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 2
  selector: {matchLabels: {app: defaulted}}
  template:
    metadata: {labels: {app: defaulted}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {limits: {cpu: 3}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: defaulted, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 3
  selector: {matchLabels: {app: defaulted}}
  template:
    metadata: {labels: {app: defaulted}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {limits: {cpu: 3}}
