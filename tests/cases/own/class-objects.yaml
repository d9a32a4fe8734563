# PriorityClasses and RuntimeClasses that are refused, and the workloads that name them.
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host}}
status: {allocatable: {cpu: '16', memory: 64Gi, pods: '110'}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: too-high}
value: 1000000001
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: system-mine}
value: 1
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: usual}
value: 7
globalDefault: true
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: no-value}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: dotted}
handler: a.b
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: heavy}
handler: heavy
overhead: {podFixed: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: refused-class}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      priorityClassName: too-high
---
apiVersion: batch/v1
kind: Job
metadata: {name: zero-priority}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      priority: 0
---
apiVersion: batch/v1
kind: Job
metadata: {name: default-priority}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      priority: 7
---
apiVersion: batch/v1
kind: Job
metadata: {name: refused-runtime}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      runtimeClassName: dotted
---
apiVersion: batch/v1
kind: Job
metadata: {name: same-overhead}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      runtimeClassName: heavy
      overhead: {cpu: 1000m}
---
apiVersion: batch/v1
kind: Job
metadata: {name: other-overhead}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      runtimeClassName: heavy
      overhead: {cpu: 2}
