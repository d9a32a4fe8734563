# Quotas by priority class, with the default class.
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host}}
status: {allocatable: {cpu: '16', memory: 64Gi, pods: '110'}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: usual}
value: 7
globalDefault: true
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 9
---
apiVersion: v1
kind: Namespace
metadata: {name: a}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: usual, namespace: a}
spec:
  hard: {pods: 1}
  scopeSelector:
    matchExpressions: [{scopeName: PriorityClass, operator: In, values: [usual]}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: by-default, namespace: a}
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
---
apiVersion: batch/v1
kind: Job
metadata: {name: other, namespace: a}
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
      priorityClassName: high
---
apiVersion: v1
kind: Namespace
metadata: {name: b}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: others, namespace: b}
spec:
  hard: {cpu: 1}
  scopeSelector:
    matchExpressions: [{scopeName: PriorityClass, operator: NotIn, values: [high]}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: no-request, namespace: b}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/app:1'}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: exempt, namespace: b}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/app:1'}]
      priorityClassName: high
---
apiVersion: v1
kind: Namespace
metadata: {name: c}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: wrong-scope, namespace: c}
spec: {hard: {cpu: 1}, scopes: [BestEffort]}
---
apiVersion: v1
kind: Namespace
metadata: {name: d}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: both, namespace: d}
spec: {hard: {pods: 1}, scopes: [Terminating, NotTerminating]}
---
apiVersion: v1
kind: Namespace
metadata: {name: e}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: fraction, namespace: e}
spec: {hard: {pods: 1500m}}
---
apiVersion: v1
kind: Namespace
metadata: {name: f}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: workloads, namespace: f}
spec: {hard: {requests.memory: 1Gi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: zero-request, namespace: f}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {memory: 0}}
