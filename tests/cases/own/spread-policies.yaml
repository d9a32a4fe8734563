# Spread constraints with policies, label keys and selectors that miss.
apiVersion: v1
kind: Node
metadata:
  name: a-1
  labels: {kubernetes.io/hostname: a-1, zone: a, pool: x}
status: {allocatable: {cpu: '4', memory: 64Gi, pods: '110'}}
---
apiVersion: v1
kind: Node
metadata:
  name: a-2
  labels: {kubernetes.io/hostname: a-2, zone: a, pool: x}
status: {allocatable: {cpu: '4', memory: 64Gi, pods: '110'}}
---
apiVersion: v1
kind: Node
metadata:
  name: b-1
  labels: {kubernetes.io/hostname: b-1, zone: b, pool: z}
status: {allocatable: {cpu: '2', memory: 64Gi, pods: '110'}}
---
apiVersion: v1
kind: Node
metadata: {name: bare, labels: {kubernetes.io/hostname: bare}}
status: {allocatable: {cpu: '16', memory: 64Gi, pods: '110'}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: small-zone}
spec:
  parallelism: 8
  completions: 8
  template:
    metadata: {labels: {app: x}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector: {matchLabels: {app: x}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: honour-affinity}
spec:
  parallelism: 6
  completions: 6
  template:
    metadata: {labels: {app: x}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector: {matchLabels: {app: x}}
      nodeSelector: {pool: x}
---
apiVersion: batch/v1
kind: Job
metadata: {name: ignore-affinity}
spec:
  parallelism: 6
  completions: 6
  template:
    metadata: {labels: {app: x}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector: {matchLabels: {app: x}}
        nodeAffinityPolicy: Ignore
      nodeSelector: {pool: x}
---
apiVersion: batch/v1
kind: Job
metadata: {name: no-selector}
spec:
  parallelism: 10
  completions: 10
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Honor
---
apiVersion: batch/v1
kind: Job
metadata: {name: empty-selector}
spec:
  parallelism: 8
  completions: 8
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector: {}
---
apiVersion: batch/v1
kind: Job
metadata: {name: by-index}
spec:
  parallelism: 8
  completions: 8
  template:
    metadata: {labels: {app: x}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector: {matchLabels: {app: x}}
        matchLabelKeys: [batch.kubernetes.io/job-completion-index]
  completionMode: Indexed
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: by-revision}
spec:
  replicas: 8
  selector: {matchLabels: {app: by-revision}}
  template:
    metadata: {labels: {app: by-revision}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector: {}
        matchLabelKeys: [pod-template-hash]
