# Required pod affinity with namespaces and label keys.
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
apiVersion: batch/v1
kind: Job
metadata: {name: other-namespace}
spec:
  parallelism: 4
  completions: 4
  template:
    metadata: {labels: {app: x}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector: {matchLabels: {app: x}}
            topologyKey: zone
            namespaces: [other]
---
apiVersion: batch/v1
kind: Job
metadata: {name: all-namespaces}
spec:
  parallelism: 4
  completions: 4
  template:
    metadata: {labels: {app: x}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector: {matchLabels: {app: x}}
            topologyKey: zone
            namespaceSelector: {}
---
apiVersion: batch/v1
kind: Job
metadata: {name: mismatch}
spec:
  parallelism: 4
  completions: 4
  template:
    metadata: {labels: {app: x, team: a}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector: {matchLabels: {app: x}}
            topologyKey: zone
            mismatchLabelKeys: [team]
---
apiVersion: batch/v1
kind: Job
metadata: {name: empty-selector}
spec:
  parallelism: 4
  completions: 4
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {}, topologyKey: zone}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: no-selector}
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      affinity:
        podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: by-uid}
spec:
  parallelism: 4
  completions: 4
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchExpressions: [{key: batch.kubernetes.io/controller-uid, operator: Exists}]
            topologyKey: zone
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: by-pod-name}
spec:
  replicas: 3
  selector: {matchLabels: {app: by-pod-name}}
  template:
    metadata: {labels: {app: by-pod-name}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchExpressions: [{key: statefulset.kubernetes.io/pod-name, operator: Exists}]
            topologyKey: zone
