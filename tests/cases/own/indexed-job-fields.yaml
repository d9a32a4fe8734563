# Per-index limits and replacement policies.
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host}}
status: {allocatable: {cpu: '16', memory: 64Gi, pods: '110'}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: not-indexed}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
  backoffLimitPerIndex: 1
---
apiVersion: batch/v1
kind: Job
metadata: {name: on-failure}
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: OnFailure
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
  completionMode: Indexed
  backoffLimitPerIndex: 1
---
apiVersion: batch/v1
kind: Job
metadata: {name: too-many-failed}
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
  completionMode: Indexed
  backoffLimitPerIndex: 1
  maxFailedIndexes: 3
---
apiVersion: batch/v1
kind: Job
metadata: {name: vast}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
  completionMode: Indexed
  completions: 100001
  backoffLimitPerIndex: 1
---
apiVersion: batch/v1
kind: Job
metadata: {name: replacement}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
  podReplacementPolicy: TerminatingOrFailed
  podFailurePolicy: {rules: []}
---
apiVersion: batch/v1
kind: Job
metadata: {name: zero-deadline}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
  activeDeadlineSeconds: 0
---
apiVersion: batch/v1
kind: Job
metadata: {name: long-manager}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
  managedBy: controller
---
apiVersion: batch/v1
kind: Job
metadata: {name: own-hostname}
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
      hostname: fixed
      subdomain: all
  completionMode: Indexed
